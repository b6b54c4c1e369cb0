//! Hadoop keys and queue layouts.
