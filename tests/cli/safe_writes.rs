//! No failure, and no slip of the hand, loses a file.

use std::fs;

use serde_json::{Value, json};

use crate::desk::{Desk, song};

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
        let commands: &[_] = match name {
            "kit.json" => &["check studio"],
            _ => &["check kick808", "fit tom.flac"],
        };
        for command in commands {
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

/// Every way to write a file: its ending, the kind in it, and the command up to the file's name.
const OUTPUTS: [(&str, &str, &str); 8] = [
    ("wav", "WAV", "render song.mid -o"),
    ("wav", "WAV", "hit rim808 -o"),
    (
        "wav",
        "WAV",
        "fit tom.flac --model rim808 -o fitted.json --audio",
    ),
    ("svg", "SVG", "analyze rim808 --plot"),
    ("json", "kit", "check tr808 -o"),
    ("json", "pad", "check rim808 -o"),
    ("json", "pad", "check physical -o"),
    ("json", "pad", "fit tom.flac --model rim808 -o"),
];

fn desk_with_song() -> Desk {
    let desk = Desk::new();
    desk.write("song.mid", song(&[(0, &[0x99, 37, 100])]));
    desk
}

#[test]
fn a_file_is_replaced_only_by_its_own_kind_whatever_it_is_called() {
    let desk = desk_with_song();
    desk.run("hit rim808 -o take.wav");
    desk.run("analyze rim808 --plot plot.svg");
    let mistyped_kit = br#"{"format": "batterhead-kit", "version": 1, "pads": 7}"#;
    let contents = [
        ("WAV", desk.read("take.wav")),
        ("SVG", desk.read("plot.svg")),
        ("kit", desk.read("kit.json")),
        ("kit", mistyped_kit.to_vec()),
        ("pad", desk.read("pad.json")),
        ("pad", desk.read("drum.json")),
        ("other", desk.read("song.mid")),
        ("other", desk.read("tom.flac")),
        ("other", br#"{"name": "site", "version": 1}"#.to_vec()),
        ("other", b"Tune the floor tom lower.".to_vec()),
    ];
    for (ending, written, command) in OUTPUTS {
        for (held, bytes) in &contents {
            let name = format!("old.{ending}");
            desk.write(&name, bytes);
            if *held != written {
                let said = [&name, written, "will not be replaced"];
                desk.refuse(&format!("{command} {name}"), &said);
                assert_eq!(&desk.read(&name), bytes);
            } else if !command.starts_with("fit") {
                desk.run(&format!("{command} {name}"));
            }
        }
    }
}

#[test]
fn a_name_never_promises_another_format() {
    let desk = desk_with_song();
    for (ending, _, command) in OUTPUTS {
        let others = [
            "flac", "MP3", "aif", "m4a", "mid", "png", "wav", "json", "svg",
        ];
        for other in others.into_iter().filter(|other| *other != ending) {
            let advice = format!("must end in .{ending}");
            desk.refuse(&format!("{command} new.{other}"), &[other, &advice]);
        }
    }
    desk.write("tmp.x7Kq2Lm9Zp", "");
    for name in ["LOUD.WAV", "plain", "kick-0.5", "tmp.x7Kq2Lm9Zp"] {
        desk.run(&format!("hit rim808 -o {name}"));
        assert!(desk.read(name).starts_with(b"RIFF"));
    }
}

#[test]
fn a_stem_does_not_replace_another_kind_and_then_nothing_is_written() {
    let desk = desk_with_song();
    desk.write_kit(
        "one.json",
        json!([{"name": "Rim", "model": "rim808", "notes": [37]}]),
    );
    desk.write("01 Rim.wav", desk.read("tom.flac"));
    let command = "render song.mid --kit one.json --stems . -o out.wav";
    desk.refuse(command, &["01 Rim.wav", "not a WAV"]);
    assert_eq!(desk.read("01 Rim.wav"), desk.read("tom.flac"));
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_an_output_over_another_kind() {
    let desk = desk_with_song();
    std::os::unix::fs::symlink(desk.path("song.mid"), desk.path("link.wav")).unwrap();
    desk.refuse("render -o link.wav", &["link.wav", "not a WAV"]);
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
        desk.run("hit rim808 -o out.wav");
        desk.run("check tr808 -o out.json");
        desk.run("analyze rim808 --plot out.svg");
        let precious = FILES.map(|file| desk.read(&file.replace("01 Kick", "out")));
        for (file, bytes) in FILES.iter().zip(&precious) {
            desk.write(&format!("work/{file}"), bytes);
        }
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
            assert!(FILES.map(|file| desk.read(&format!("work/{file}"))) == precious);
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
