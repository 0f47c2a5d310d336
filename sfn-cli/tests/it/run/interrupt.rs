//! Ctrl-C while a file is being written.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::json;

use super::Folder;

#[test]
fn ctrl_c_leaves_the_old_file_and_no_draft() {
    // Each iteration puts the text into the history three times, so that writing it takes long.
    let folder = Folder::with_state(json!({
        "Type": "Map", "ItemsPath": "$.items", "ItemSelector": {"text.$": "$.text"},
        "ItemProcessor": {"StartAt": "Keep", "States": {
            "Keep": {"Type": "Pass", "Next": "Drop"},
            "Drop": {"Type": "Pass", "Result": 0, "End": true},
        }},
    }));
    let input = json!({"items": vec![0; 1000], "text": "a".repeat(200_000)});
    folder.write("input.json", input.to_string());
    folder.write("history.json", "old");
    let files = || fs::read_dir(&folder.0).unwrap().count();

    let mut child = Command::new(env!("CARGO_BIN_EXE_sfn"))
        .args("run machine.json --input input.json --history history.json".split(' '))
        .current_dir(&folder.0)
        .spawn()
        .unwrap();
    while files() == 3 {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    kill(Pid::from_raw(child.id().cast_signed()), Signal::SIGINT).unwrap();

    assert_eq!(child.wait().unwrap().signal(), Some(Signal::SIGINT as i32));
    assert_eq!((files(), folder.read("history.json").as_str()), (3, "old"));
}
