//! Edits that replace or reshape a whole pad.

use batterhead_dsp::kit::{Kit, Macro, MacroTarget, Note, Notes, Pad, Sound, Trigger};
use batterhead_dsp::knob::Role;
use batterhead_dsp::model::Model;

use crate::note_names::HIGHEST_KEY;

/// Leaves room for the rest of a kit under the ceiling.
const NEW_PAD_LEVEL_DB: f64 = -9.0;

/// General MIDI's kick, and the first pad of most controllers.
const FIRST_DRUM_KEY: u8 = 36;

/// The depth of a new macro assignment: plainly heard, and far from a knob's ends.
pub const USUAL_DEPTH_PERCENT: f64 = 30.0;

/// What the macros turn on a pad that was empty, where its model has such a knob.
const USUAL_TARGETS: [(Macro, Role); 7] = [
    (Macro::Tune, Role::Tune),
    (Macro::Decay, Role::Decay),
    (Macro::Tone, Role::Tone),
    (Macro::Punch, Role::Hardness),
    (Macro::Drive, Role::Drive),
    (Macro::Snappy, Role::Snap),
    (Macro::Damping, Role::Damp),
];

/// Gives a pad another sound. One that was empty also gets a name, a free key and macros.
pub fn set_sound(kit: &mut Kit, index: usize, sound: Sound) {
    let model = sound.model();
    let Some(old) = &kit.pads[index].sound else {
        let targets = USUAL_TARGETS.into_iter().filter_map(|(source, role)| {
            Some(MacroTarget {
                source,
                knob: model.knob_with(role)?,
                depth_percent: USUAL_DEPTH_PERCENT,
            })
        });
        let is_free = |note: &Note| kit.pads.iter().all(|pad| pad.trigger(*note).is_none());
        let keys = (FIRST_DRUM_KEY..=HIGHEST_KEY).chain(0..FIRST_DRUM_KEY);
        let free_note = keys.map(Note::Key).find(is_free);
        kit.pads[index] = Pad {
            level_db: NEW_PAD_LEVEL_DB,
            notes: Notes::Single(Vec::from_iter(free_note.map(Trigger::new))),
            macro_targets: targets.collect(),
            ..Pad::new(sound)
        };
        return;
    };
    let named_after_its_model = kit.pads[index].name == old.model().id();
    let pad = &mut kit.pads[index];
    if named_after_its_model {
        pad.name = model.id().to_owned();
    }
    pad.set_sound(sound);
}

/// Puts a copied or loaded pad in a pad's place.
///
/// The place keeps its routing and its notes, so that a song plays the new sound where it played
/// the old. An empty place takes the newcomer's notes, unless the kit answers them already. A
/// newcomer with no notes is a bare drum, and brings only its sound and its name.
pub fn replace(kit: &mut Kit, index: usize, newcomer: &Pad) {
    let Some(sound) = &newcomer.sound else {
        kit.pads[index] = Pad::default();
        return;
    };
    let is_answered = |key| {
        let answers = |pad: &Pad| pad.trigger(Note::Key(key)).is_some();
        answers(newcomer) && kit.pads.iter().any(answers)
    };
    let is_bare = newcomer.notes == Notes::default();
    if !is_bare && kit.pads[index].sound.is_none() && !(0..=HIGHEST_KEY).any(is_answered) {
        kit.pads[index] = newcomer.clone();
        return;
    }
    set_sound(kit, index, sound.clone());
    let place = &mut kit.pads[index];
    place.name.clone_from(&newcomer.name);
    if !is_bare {
        *place = Pad {
            notes: place.notes.clone(),
            output: place.output,
            choke_group: place.choke_group,
            position_cc: place.position_cc,
            mute: place.mute,
            solo: place.solo,
            ..newcomer.clone()
        };
    }
}

/// Returns a pad to its model's default sound. Its name, notes and mixer strip stay.
pub fn reset(pad: &mut Pad) {
    if let Some(model) = pad.sound.as_ref().map(Sound::model) {
        pad.set_sound(Sound::new(model));
    }
}

/// Turns each knob to a random place near its untouched one, so that a drum stays a drum however
/// often this is repeated.
pub fn randomise(sound: &mut Sound, random: &mut fastrand::Rng) {
    let (model, untouched) = (sound.model(), sound.source.untouched_knobs());
    let mut draw = |reach: f64| reach * (2.0 * random.f64() - 1.0);
    let tuning = draw(0.25);
    for (index, knob) in model.knobs().iter().enumerate() {
        let travel = match knob.role {
            None => continue,
            // What the drum does without, such as wires on a tom, stays off.
            Some(_) if untouched[index] == 0.0 && knob.min == 0.0 => 0.0,
            Some(Role::Tune) => tuning,
            // Real heads are tuned within a third of each other.
            Some(Role::ResoTune) => tuning + draw(0.12),
            Some(Role::Size | Role::Depth) if model == Model::Physical => draw(0.15),
            Some(Role::HitAngle | Role::MicAngle | Role::Axis) => draw(0.5),
            Some(_) => draw(0.28),
        };
        sound.knobs[index] = knob.value_at(knob.position_of(untouched[index]) + travel);
    }
}
