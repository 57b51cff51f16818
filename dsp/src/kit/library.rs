//! The pads, drums and bodies that are built in. A file may name one where it would hold a copy.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use serde_json::Value;

use crate::body::{Body, Kind};
use crate::json::{self, Fields};
use crate::knob;
use crate::model::find_named;
use crate::physical::Document;

/// The bytes of `presets/FOLDER/NAME.json`.
macro_rules! preset {
    ($folder:literal, $name:literal) => {
        include_bytes!(concat!("../../../presets/", $folder, "/", $name, ".json"))
    };
}
pub(super) use preset;

pub(super) struct FactoryDrum {
    pub id: &'static str,
    /// What the browser calls it.
    pub name: &'static str,
    json: &'static [u8],
}

pub(super) struct FactoryPad {
    id: &'static str,
    pub json: &'static [u8],
}

struct FactoryBody {
    kind: Kind,
    id: &'static str,
    json: &'static [u8],
}

macro_rules! drums {
    ($($id:literal $name:literal),*) => {
        &[$(FactoryDrum { id: $id, name: $name, json: preset!("drums", $id) }),*]
    };
}

macro_rules! bodies {
    ($($kind:ident: $($id:literal)*;)*) => {
        &[$($(FactoryBody { kind: Kind::$kind, id: $id, json: preset!("bodies", $id) },)*)*]
    };
}

pub(super) const DRUMS: &[FactoryDrum] = drums![
    "kick" "Kick 22", "snare" "Snare 14", "tom-8" "Tom 8", "tom-high" "Tom 12",
    "tom-floor" "Floor Tom 16", "timpani" "Timpani", "conga" "Conga", "frame-drum" "Frame Drum",
    "snare-rimshot" "Snare 14 Rimshot", "snare-cross-stick" "Snare 14 Cross-stick",
    "snare-rock" "Rock Snare 14", "snare-brush" "Brushed Snare 14",
    "snare-high" "High Snare 14", "snare-10" "Snare 10", "kick-open" "Open Kick",
    "tom-damped" "Damped Tom", "tom-damped-low" "Low Damped Tom"
];

macro_rules! pads {
    ($($id:literal)*) => { &[$(FactoryPad { id: $id, json: preset!("pads", $id) }),*] };
}

pub(super) const PADS: &[FactoryPad] = pads![
    "hi-hat" "hat-closed" "hat-open" "ride" "ride-bell" "crash" "china" "splash"
    "congas" "bongo" "timbale" "surdo" "cajon" "clap" "cowbell" "agogo" "claves" "wood-block" "sticks"
    "castanets" "triangle" "bell-tree" "maracas" "shaker" "cabasa" "tambourine" "jingle-bells" "guiro"
    "vibraslap" "metronome"
    "synth-tom" "zap" "hard-kick" "fm-metal" "whistle" "cuica" "slap" "scratch" "square-click"
    "rock-hi-hat" "wash-ride" "sizzle-ride" "finger-snap" "short-808-kick" "long-808-kick"
];

const BODIES: &[FactoryBody] = bodies! {
    Cymbal: "bell-tree" "hi-hat" "hat-foot" "ride" "crash" "china" "splash" "hi-hat-rock" "ride-wash";
    Struck: "conga" "bongo-high" "bongo-low" "timbale" "surdo" "cajon-bass" "cajon-slap" "cowbell" "agogo"
        "claves" "wood-block" "sticks" "castanets" "triangle";
    Rattle: "clap" "maracas" "shaker" "cabasa" "tambourine" "jingle-bells" "guiro" "vibraslap";
};

/// Each is read once, and then shared by every kit that names it.
static READ_BODIES: [OnceLock<Arc<Body>>; BODIES.len()] = [const { OnceLock::new() }; BODIES.len()];

/// Each is read once, and then copied.
static READ_DRUMS: [OnceLock<Document>; DRUMS.len()] = [const { OnceLock::new() }; DRUMS.len()];

const FROM: &str = "from";

pub(super) const TESTED: &str = "the tests load every factory kit and sound";

impl FactoryDrum {
    pub fn document(&self) -> Document {
        let place = DRUMS.iter().position(|drum| drum.id == self.id);
        let parse = || Document::from_json(self.json).expect(TESTED);
        READ_DRUMS[place.expect(TESTED)].get_or_init(parse).clone()
    }
}

/// A pad's entry, over the fields of the factory pad that it names under `from`. Its `knobs` are laid
/// over that pad's one by one.
pub(super) fn pad(entry: &Value) -> Result<Cow<'_, Value>, json::Error> {
    let Some((id, own)) = json::get(entry, FROM).zip(entry.as_object()) else {
        return Ok(Cow::Borrowed(entry));
    };
    let known = PADS.iter().map(|pad| (pad.id, pad));
    let pad = find_named(&knob::text_of(id), "a factory pad", known)
        .map_err(|error| json::Error::field(FROM, error))?;
    let mut fields: Fields = json::read(&json::parse(pad.json)?)?;
    lay_over(&mut fields, own);
    fields.retain(|key, _| {
        ![FROM, "format", "version"]
            .iter()
            .any(|it| it.eq_ignore_ascii_case(key))
    });
    Ok(Cow::Owned(fields.into()))
}

fn lay_over(fields: &mut Fields, own: &Fields) {
    for (key, value) in own.iter().filter(|(_, value)| !value.is_null()) {
        let under = fields
            .iter_mut()
            .find(|(name, _)| name.eq_ignore_ascii_case(key));
        match (under, value) {
            (Some((name, Value::Object(knobs))), Value::Object(turned)) if name == "knobs" => {
                lay_over(knobs, turned)
            }
            (Some((_, under)), _) => *under = value.clone(),
            (None, _) => _ = fields.insert(key.clone(), value.clone()),
        }
    }
}

/// The drum that a value names or holds.
pub(super) fn drum(value: &Value) -> Result<Document, json::Error> {
    let Some(id) = value.as_str() else {
        return Document::from_value(value);
    };
    let known = DRUMS.iter().map(|drum| (drum.id, drum));
    let drum = find_named(id, "a factory drum", known).map_err(|it| json::Error::field("", it))?;
    Ok(drum.document())
}

/// The body that a value names or holds.
pub(super) fn body(kind: Kind, value: &Value) -> Result<Arc<Body>, json::Error> {
    let Some(id) = value.as_str() else {
        return Body::from_value(kind, value).map(Arc::new);
    };
    let known = (BODIES.iter().zip(&READ_BODIES))
        .filter(|(body, _)| body.kind == kind)
        .map(|(body, read)| (body.id, (body, read)));
    let wanted = format!("a factory body of {}", kind.id());
    let (body, read) = find_named(id, &wanted, known).map_err(|it| json::Error::field("", it))?;
    let parse = || Body::from_value(kind, &json::parse(body.json)?);
    Ok(Arc::clone(
        read.get_or_init(|| Arc::new(parse().expect(TESTED))),
    ))
}
