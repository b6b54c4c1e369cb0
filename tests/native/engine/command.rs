//! The native command's own part: the files. tests/command.test.mjs covers what it shares with `npx willitfit`.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

#[test]
fn fixes_a_folder_through_links_and_keeps_the_mode() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("command-{}", std::process::id()));
    fs::create_dir_all(folder.join("jobs")).unwrap();
    let real = folder.join("real.txt");
    fs::write(&real, r#"{"memory": 1, "vcores": 1}"#).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("../real.txt", folder.join("jobs/link.json")).unwrap();
    symlink("..", folder.join("jobs/loop")).unwrap();

    let output =
        Command::new(env!("CARGO_BIN_EXE_willitfit")).args(["--fix", "."]).current_dir(&folder).output().unwrap();
    assert_eq!(output.status.code(), Some(0), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("jobs/loop is a link to a folder"));
    assert_eq!(fs::read_to_string(&real).unwrap(), r#"{"memory": 1, "vCores": 1}"#);
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
    assert!(folder.join("jobs/link.json").is_symlink());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    fs::remove_dir_all(folder).unwrap();
}
