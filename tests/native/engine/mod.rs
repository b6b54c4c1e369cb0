mod check_all;
mod command;
mod editing;
mod fixing;
mod identity;
mod silencing;
mod suggestions;
