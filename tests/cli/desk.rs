//! A scratch folder in which the binary runs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use hound::{SampleFormat, WavReader, WavSpec};
use serde_json::{Value, json};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_batterhead");

/// At this division and the default tempo, a tick is a millisecond.
pub const MILLISECONDS: [u8; 2] = 500_u16.to_be_bytes();

pub struct Desk(TempDir);

pub struct Audio {
    pub spec: WavSpec,
    /// Interleaved.
    pub samples: Vec<f32>,
}

impl Audio {
    pub fn left(&self) -> Vec<f32> {
        self.samples
            .iter()
            .copied()
            .step_by(self.spec.channels.into())
            .collect()
    }
}

impl Desk {
    /// A folder that holds the fixtures.
    pub fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        for entry in
            fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")).unwrap()
        {
            let entry = entry.unwrap();
            fs::copy(entry.path(), desk.0.path().join(entry.file_name())).unwrap();
        }
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write_kit(&self, name: &str, pads: Value) {
        self.write(
            name,
            json!({"format": "batterhead-kit", "version": 1, "pads": pads}).to_string(),
        );
    }

    /// The names in a folder, sorted.
    pub fn names(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names =
            Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }

    fn output(&self, arguments: &str) -> Output {
        Command::new(BINARY)
            .args(arguments.split_whitespace())
            .current_dir(&self.0)
            .output()
            .unwrap()
    }

    /// Runs a command that must succeed, and returns what it printed, then what it warned of.
    pub fn run(&self, arguments: &str) -> String {
        let Output {
            status,
            stdout,
            stderr,
        } = self.output(arguments);
        let text = String::from_utf8([stdout, stderr].concat()).unwrap();
        assert!(status.success(), "{arguments}: {text}");
        text
    }

    /// Runs a command with `--json` added, and returns what it printed.
    pub fn json_of(&self, arguments: &str) -> Value {
        let output = self.output(&format!("{arguments} --json"));
        assert!(output.status.success(), "{arguments}: {output:?}");
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// Runs a command that must fail, with all of `expected` on standard error and no file made.
    pub fn refuse(&self, arguments: &str, expected: &[&str]) {
        let before = self.names("");
        let Output {
            status,
            stdout,
            stderr,
        } = self.output(arguments);
        let message = String::from_utf8(stderr).unwrap();
        assert!(
            matches!(status.code(), Some(1 | 2)) && stdout.is_empty(),
            "{arguments}: {status}: {message}"
        );
        assert!(
            expected.iter().all(|part| message.contains(part)),
            "{arguments}: {message}"
        );
        assert_eq!(self.names(""), before, "{arguments}");
    }

    /// Runs a command with an output file added, and returns that file.
    pub fn audio_of(&self, arguments: &str) -> Audio {
        self.run(&format!("{arguments} -o out.wav"));
        self.audio("out.wav")
    }

    pub fn audio(&self, name: &str) -> Audio {
        let reader = WavReader::open(self.path(name)).unwrap();
        let spec = reader.spec();
        let full_scale = 2_f32.powi(i32::from(spec.bits_per_sample) - 1);
        let samples = match spec.sample_format {
            SampleFormat::Float => reader.into_samples().map(Result::unwrap).collect(),
            SampleFormat::Int => reader
                .into_samples::<i32>()
                .map(|sample| sample.unwrap() as f32 / full_scale)
                .collect(),
        };
        Audio { spec, samples }
    }
}

/// A track's messages, each with the ticks since the one before.
pub type Track<'a> = &'a [(u32, &'a [u8])];

pub const END_OF_TRACK: &[u8] = &[0xFF, 0x2F, 0];

/// The bytes of a Standard MIDI File, put together without the library that reads them.
pub fn midi_file(format: u8, division: [u8; 2], tracks: &[Track<'_>]) -> Vec<u8> {
    let mut bytes = [
        b"MThd\0\0\0\x06\0",
        &[format, 0, tracks.len() as u8][..],
        &division,
    ]
    .concat();
    for track in tracks {
        let mut body = Vec::new();
        for &(ticks, message) in *track {
            body.extend([21, 14, 7].map(|shift| (ticks >> shift) as u8 | 0x80));
            body.push(ticks as u8 & 0x7F);
            body.extend(message);
        }
        bytes.extend([&b"MTrk"[..], &(body.len() as u32).to_be_bytes(), &body].concat());
    }
    bytes
}

/// A file of one track, timed in milliseconds.
pub fn song(track: Track<'_>) -> Vec<u8> {
    midi_file(0, MILLISECONDS, &[&[track, &[(0, END_OF_TRACK)]].concat()])
}
