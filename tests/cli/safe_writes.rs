//! No failure, and no slip of the hand, loses a file.

use std::fs;

use serde_json::Value;

use crate::desk::Desk;

#[test]
fn a_file_from_a_newer_release_says_so_and_is_never_replaced() {
    let desk = Desk::new();
    for (name, pointer, field) in [
        ("drum.json", "/version", "version"),
        ("pad.json", "/version", "version"),
        ("kit.json", "/version", "version"),
        ("kit.json", "/pads/3/drum/version", "pads[3].drum.version"),
    ] {
        let mut file: Value = serde_json::from_slice(&desk.read(name)).unwrap();
        *file.pointer_mut(pointer).unwrap() = 99.into();
        desk.write("newer.json", file.to_string());
        let said = format!("newer.json: {field}: 99 is from a newer release");
        desk.refuse("check newer.json -o newer.json", &[&said]);
        for command in ["check studio", "hit kick808", "fit tom.flac"] {
            desk.refuse(&format!("{command} -o newer.json"), &["newer release"]);
        }
        assert_eq!(desk.read("newer.json"), file.to_string().as_bytes());
    }
}

#[test]
fn a_write_protected_file_is_not_replaced() {
    let desk = Desk::new();
    let mut permissions = desk.path("kit.json").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(desk.path("kit.json"), permissions).unwrap();
    desk.refuse("check studio -o kit.json", &["kit.json", "write-protected"]);
}

#[cfg(unix)]
mod failing_disk {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use crate::desk::{BINARY, Desk, song};

    /// `nobody`, who unlike root heeds a folder's permissions.
    const ORDINARY_USER: u32 = 65_534;

    const FILES: [&str; 4] = ["01 Kick.wav", "out.json", "out.svg", "out.wav"];

    /// Runs every command that writes, over existing files, which must all stay as they are.
    fn loses_nothing(desk: &Desk, folder_mode: u32, cause: &str, command: impl Fn() -> Command) {
        desk.write("song.mid", song(&[(0, &[0x99, 36, 100])]));
        fs::create_dir(desk.path("work")).unwrap();
        FILES
            .iter()
            .for_each(|file| desk.write(&format!("work/{file}"), "precious"));
        fs::set_permissions(desk.path("work"), Permissions::from_mode(folder_mode)).unwrap();
        for arguments in [
            "hit kick808 -o out.wav",
            "render ../song.mid --stems . -o out.wav",
            "check studio -o out.json",
            "analyze kick808 --plot out.svg",
        ] {
            let mut command = command();
            command
                .args(arguments.split(' '))
                .current_dir(desk.path("work"));
            let output = command.output().unwrap();
            let said = String::from_utf8(output.stderr).unwrap();
            assert!(
                !output.status.success() && said.contains(cause),
                "{arguments}: {said}"
            );
            assert_eq!(desk.names("work"), FILES);
            assert!(
                FILES
                    .iter()
                    .all(|file| desk.read(&format!("work/{file}")) == b"precious")
            );
        }
        fs::set_permissions(desk.path("work"), Permissions::from_mode(0o755)).unwrap();
    }

    #[test]
    fn a_disk_that_fills_half_way_loses_no_file() {
        loses_nothing(&Desk::new(), 0o755, "too large", || {
            // With its signal ignored, a limit on file size fails a write as a full disk does.
            let mut shell = Command::new("sh");
            shell.args([
                "-c",
                "trap '' XFSZ; ulimit -f 2; exec \"$0\" \"$@\"",
                BINARY,
            ]);
            shell
        });
    }

    #[test]
    fn a_read_only_folder_loses_no_file() {
        let desk = Desk::new();
        let is_root = desk.path("").metadata().unwrap().uid() == 0;
        // Another user may not be able to reach the build folder. A copy made by this process
        // could still be open in a child that another test is starting, and then would not run.
        let copy = desk.path("batterhead");
        assert!(
            Command::new("cp")
                .arg(BINARY)
                .arg(&copy)
                .status()
                .unwrap()
                .success()
        );
        fs::set_permissions(desk.path(""), Permissions::from_mode(0o755)).unwrap();
        loses_nothing(&desk, 0o555, "Permission denied", || {
            let mut command = Command::new(&copy);
            if is_root {
                command.uid(ORDINARY_USER);
            }
            command
        });
    }
}
