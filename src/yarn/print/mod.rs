//! Writes records as the code or the request that submits them.

pub(super) mod hadoop_keys;
mod java;
mod rest;

pub(super) use java::{reservation_as_java, sizing_as_java};
pub(super) use rest::{reservation_as_curl, reservation_as_xml};
