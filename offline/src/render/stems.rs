//! Which stems an export has.

use std::path::{Path, PathBuf};

use batterhead_dsp::kit::{
    ByKnob, Control, Kit, KitKnob, Moment, PAD_COUNT, PadKnob, Return, Target,
};
use batterhead_dsp::model::Model;
use itertools::Itertools;

use super::survey::Survey;
use crate::files;

/// The file that one bus goes to.
pub(super) struct Stem {
    pub bus: usize,
    pub path: PathBuf,
    /// A pad that is played always has its file. Any other is kept only once it has sounded.
    pub is_wanted: bool,
}

impl Stem {
    /// One for every bus that may sound.
    pub fn all(kit: &Kit, survey: &Survey, folder: &Path) -> Vec<Self> {
        let stem = |bus: usize, name: &str, is_wanted| Self {
            bus,
            path: folder.join(files::pad_file_stem(bus, name) + ".wav"),
            is_wanted,
        };
        let is_drum = |pad: usize| {
            (kit.pads[pad].sound.as_ref()).is_some_and(|sound| sound.model() == Model::Physical)
        };
        let are_shaken = may_be_on(kit, KitKnob::Sympathy);
        let pads = (0..PAD_COUNT).filter(|&pad| survey.pads[pad] || are_shaken && is_drum(pad));
        let returns = Return::ALL.into_iter().filter(|which| match which {
            Return::Echo => pads.clone().any(|pad| may_echo(kit, pad)),
            Return::Overheads => may_be_on(kit, KitKnob::Overheads),
            Return::Room => may_be_on(kit, KitKnob::Room),
        });
        (pads.clone())
            .map(|pad| stem(pad, &kit.pads[pad].name, survey.pads[pad]))
            .chain(returns.map(|which| stem(which.stem(), which.name(), false)))
            .collect()
    }
}

/// The files in a folder that are named as stems are, and are none of these.
pub(super) fn others_in(folder: &Path, stems: &[Stem]) -> Vec<PathBuf> {
    let paths = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let is_stem = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        matches!(name, [b'0'..=b'3', b'0'..=b'9', b' ' | b'.', ..]) && name.ends_with(b".wav")
    };
    paths
        .filter(|path| is_stem(path) && stems.iter().all(|it| it.path != *path))
        .sorted()
        .collect()
}

fn may_be_on(kit: &Kit, knob: KitKnob) -> bool {
    kit.knobs[knob] > knob.knob().min || is_swept(kit, |it| it == Control::Kit(knob))
}

fn may_echo(kit: &Kit, pad: usize) -> bool {
    let knob = PadKnob::Echo;
    let motion = &kit.pads[pad].motion;
    let moves = |depths: &ByKnob| depths.contains_key(&Target::Channel(knob));
    kit.resolve_channel(pad, knob, kit, Moment::STILL) > 0.0
        || moves(&motion.velocity_depths)
        || moves(&motion.lfo_depths)
        || is_swept(kit, |it| {
            it == Control::Channel { pad, knob }
                || matches!(it, Control::Macro(_) | Control::Kit(KitKnob::Morph))
        })
}

fn is_swept(kit: &Kit, which: impl Fn(Control) -> bool) -> bool {
    let mut sweeps = kit.pattern.iter().flat_map(|pattern| &pattern.sweeps);
    sweeps.any(|sweep| sweep.target().is_ok_and(&which))
}
