//! What a fit has measured of one real drum, under `batterhead.measured`.

use std::ops::RangeInclusive;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::beater::Beater;
use super::limits::SHARE;
use crate::body::{Body, Kind, MOST_STRENGTHS, VELOCITIES};
use crate::json::{Error, check_list, check_range};

/// The most partials of one drum.
pub const MOST_MEASURED_PARTIALS: usize = 192;
/// The frequencies that they may have.
pub const PARTIAL_HZ: RangeInclusive<f64> = 15.0..=8_000.0;
/// Their T60s.
pub const PARTIAL_T60_SECONDS: RangeInclusive<f64> = 0.002..=30.0;
/// Their levels at the start.
pub const PARTIAL_LEVEL_DB: RangeInclusive<f64> = -140.0..=12.0;
/// How sharp either part of a glide may start.
pub const GLIDE_SHARES: RangeInclusive<f64> = 0.0..=1.0;
const GLIDE_SECONDS: RangeInclusive<f64> = 0.002..=2.0;
const PHASES_DEGREES: RangeInclusive<f64> = -360.0..=360.0;

/// A real drum, as partials and smooth curves. They are played in place of the modes that the rest
/// of the document would give, which then only says how far the drum has been moved from them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Measured {
    /// How the document stood when it sounded just so.
    pub recorded: Stance,
    /// The time constants of the glide's quick part, and of its slow one.
    pub glide_seconds: [f64; 2],
    /// Where each partial settles.
    pub partials_hz: Vec<f64>,
    /// Their T60s.
    pub partial_t60_seconds: Vec<f64>,
    /// How they start, from the softest stroke to the hardest.
    pub strokes: Vec<MeasuredStroke>,
    /// All that the partials leave: the stick's click, the upper modes, the shell and the wires.
    #[serde(serialize_with = "write_upper", deserialize_with = "read_upper")]
    pub upper: Body,
}

/// The partials at one strength.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct MeasuredStroke {
    /// From 0 to 1.
    pub velocity: f64,
    /// The share by which each part of the glide raises every frequency at first.
    pub glide: [f64; 2],
    /// Each partial's amplitude, beside full scale.
    pub levels_db: Vec<f64>,
    /// The phase of its cosine.
    pub phases_degrees: Vec<f64>,
}

/// All of a document that bears on its measured sound.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Stance {
    /// The batter head's lowest mode by itself.
    pub head_hz: f64,
    /// The same mode, with the air and the far head.
    pub pitch_hz: f64,
    /// Its losses: those that are flat, rise with frequency, and rise with its square.
    pub losses_per_second: [f64; 3],
    /// The batter head's tension coefficient over its squared tension.
    pub stretch_per_j: f64,
    /// The batter head's `tensionAsymmetry`.
    pub split_ratio: f64,
    /// Its axis.
    pub axis_rad: f64,
    /// Where the stick lands.
    pub strike: Spot,
    /// Where the microphone hangs.
    pub microphone: Spot,
    /// The tip's.
    pub hardness01: f64,
    /// What strikes.
    pub beater: Beater,
    /// As in the additions.
    pub rim01: f64,
    /// As in the additions.
    pub muffle01: f64,
    /// The wires' amount.
    pub wires01: f64,
    /// Their tension.
    pub wire_tension01: f64,
    /// The attack layer's level.
    pub click_level: f64,
    /// Its centre.
    pub click_hz: f64,
    /// The microphone's.
    pub output_gain: f64,
}

/// A place on the batter head.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Spot {
    /// From the centre (0) to the rim (1).
    pub radius01: f64,
    /// Around the head.
    pub angle_rad: f64,
}

impl Measured {
    /// How many numbers it holds, roughly.
    pub fn size(&self) -> usize {
        2 * self.partials_hz.len() * (1 + self.strokes.len()) + self.upper.size()
    }

    /// Whether everything is in range.
    pub(in crate::physical) fn check(&self) -> Result<(), Error> {
        let count = self.partials_hz.len();
        (self.recorded.check()).map_err(|error| error.within("recorded"))?;
        check_list(&self.glide_seconds, 2..=2, GLIDE_SECONDS, "glideSeconds")?;
        let (any, each) = (0..=MOST_MEASURED_PARTIALS, || count..=count);
        check_list(&self.partials_hz, any, PARTIAL_HZ, "partialsHz")?;
        let t60s = &self.partial_t60_seconds;
        check_list(t60s, each(), PARTIAL_T60_SECONDS, "partialT60Seconds")?;
        check_range(
            self.strokes.len(),
            1..=MOST_STRENGTHS,
            "strokes: their number",
        )?;
        let mut softer = 0.0;
        for (index, stroke) in self.strokes.iter().enumerate() {
            let path = |field: &str| format!("strokes[{index}].{field}");
            check_range(stroke.velocity, VELOCITIES, &path("velocity"))?;
            if stroke.velocity <= std::mem::replace(&mut softer, stroke.velocity) {
                return Err(Error::field(
                    path("velocity"),
                    "it must be above the one before",
                ));
            }
            check_list(&stroke.glide, 2..=2, GLIDE_SHARES, &path("glide"))?;
            check_list(
                &stroke.levels_db,
                each(),
                PARTIAL_LEVEL_DB,
                &path("levelsDb"),
            )?;
            check_list(
                &stroke.phases_degrees,
                each(),
                PHASES_DEGREES,
                &path("phasesDegrees"),
            )?;
        }
        self.upper.check().map_err(|error| error.within("upper"))
    }
}

impl Stance {
    fn check(&self) -> Result<(), Error> {
        const PITCHES_HZ: RangeInclusive<f64> = 10.0..=4_000.0;
        const ANGLES_RAD: RangeInclusive<f64> = -7.0..=7.0;
        check_list(&self.losses_per_second, 3..=3, 0.0..=1e4, "lossesPerSecond")?;
        [
            ("headHz", self.head_hz, PITCHES_HZ),
            ("pitchHz", self.pitch_hz, PITCHES_HZ),
            ("stretchPerJ", self.stretch_per_j, 1e-3..=1e9),
            ("splitRatio", self.split_ratio, SHARE),
            ("axisRad", self.axis_rad, ANGLES_RAD),
            ("strike.radius01", self.strike.radius01, SHARE),
            ("strike.angleRad", self.strike.angle_rad, ANGLES_RAD),
            ("microphone.radius01", self.microphone.radius01, SHARE),
            ("microphone.angleRad", self.microphone.angle_rad, ANGLES_RAD),
            ("hardness01", self.hardness01, SHARE),
            ("rim01", self.rim01, SHARE),
            ("muffle01", self.muffle01, SHARE),
            ("wires01", self.wires01, SHARE),
            ("wireTension01", self.wire_tension01, SHARE),
            ("clickLevel", self.click_level, 0.01..=1.0),
            ("clickHz", self.click_hz, 20.0..=20_000.0),
            ("outputGain", self.output_gain, 1e-4..=1.0),
        ]
        .into_iter()
        .try_for_each(|(path, value, range)| check_range(value, range, path))
    }
}

fn write_upper<S: Serializer>(upper: &Body, serializer: S) -> Result<S::Ok, S::Error> {
    upper.to_value().serialize(serializer)
}

fn read_upper<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Body, D::Error> {
    let value = Value::deserialize(deserializer)?;
    Body::from_value(Kind::Struck, &value).map_err(serde::de::Error::custom)
}
