//! From takes of one instrument to a pad.

use std::sync::Arc;

use batterhead_dsp::bare;
use batterhead_dsp::body::{Body, Kind, SCATTERS};
use batterhead_dsp::kit::{Heard, Note, Pad, PadKnob, Retrigger, Sound, Source, Trigger};
use batterhead_dsp::machines::Machine;
use batterhead_dsp::model::Model;
use batterhead_dsp::physical::TimedHit;

use super::ear::Guess;
use super::instrument::{Instrument, Origin};
use super::strengths::Strengths;
use super::take::Take;
use super::{MatchError, channel};
use crate::analysis::timbre::Timbre;
use crate::analysis::{Distance, Features, loudness_db, timbre_distance_db};
use crate::fit::{self, Options, Progress};
use crate::recording::{RATE_HZ, Recording, onset};

/// A circuit that comes this near in bands is what made the sound, or as good.
const CIRCUIT_DB: f64 = 3.6;

/// If none comes within this, a measured drum or a body takes its place, if that is nearer by the next.
const FAR_CIRCUIT_DB: f64 = 3.9;
const BODY_GAIN_DB: f64 = 0.2;

/// Repeats that are this far apart in bands differ only by their noise, and Variation is full at the
/// second.
const VARIED_DB: [f64; 2] = [1.2, 4.0];

/// A pad, and how it came about.
#[derive(Clone, Debug)]
pub struct Matched {
    /// At the recording's loudness, on the instrument's first key.
    pub pad: Pad,
    /// What it was taken for.
    pub guess: Guess,
    /// How many takes there were, and how many strengths among them.
    pub takes: usize,
    /// See [`Self::takes`].
    pub strengths: usize,
    /// The takes that it was fitted to, with the hardest first.
    pub fitted: Vec<FittedTake>,
}

/// One take beside the pad.
#[derive(Clone, Debug)]
pub struct FittedTake {
    /// Which.
    pub take: Take,
    /// The velocity that matches it.
    pub velocity: f64,
    /// How far the pad then is from it.
    pub distance: Distance,
}

impl Matched {
    /// Whether the pad has a note.
    pub fn has_pitch(&self) -> bool {
        (self.pad.sound.as_ref()).is_some_and(|sound| has_pitch(sound, self.guess))
    }

    /// From the hardest take.
    pub fn distance(&self) -> &Distance {
        &self.fitted[0].distance
    }
}

/// An acoustic kick or snare has modes, but is not heard as a note.
fn has_pitch(sound: &Sound, guess: Guess) -> bool {
    use Instrument::*;
    let is_thud = guess.origin == Origin::Acoustic
        && matches!(guess.instrument, Kick | Snare | Rimshot | CrossStick);
    sound.pitch_hz().is_some() && !is_thud
}

/// One side of a full hit. Each `draw` is another.
pub fn play(heard: &Heard, velocity: f64, draw: usize) -> Result<Vec<f32>, MatchError> {
    let hit = TimedHit {
        sample: draw,
        velocity,
    };
    // Both sides are equally loud, and their sum would be less so.
    Ok(bare::play(heard, RATE_HZ, &[hit], None)?.left)
}

struct Candidate {
    heard: Heard,
    velocities: Vec<f64>,
    /// Both of its hardest hit.
    distance: Distance,
    loudness_db: f64,
}

/// Fits takes of one instrument with the model that `options` names, or else one that suits the guess.
pub fn fit_pad(
    takes: &[&Take],
    guess: Guess,
    options: &Options,
    progress: &Progress,
) -> Result<Matched, MatchError> {
    let strengths = Strengths::of(takes);
    let chosen = strengths.chosen();
    let hardest_db = chosen
        .first()
        .ok_or(MatchError::NoTakes)?
        .take
        .traits
        .loudness_db;
    let mut recordings = Vec::new();
    for ranked in &chosen {
        // Takes that were normalised are put back in order.
        let gain_db = hardest_db - ranked.below_db - ranked.take.traits.loudness_db;
        recordings.push(ranked.take.recording()?.louder(gain_db));
    }
    let features = Vec::from_iter(recordings.iter().map(Features::of));
    let distance = |heard: &Heard, index: usize, played: Vec<f32>| {
        let played = Recording::of_render(played);
        let distance = Distance::between(&features[index], &Features::of(&played));
        // What has no pitch cannot be out of tune.
        Distance {
            glide_cents: distance
                .glide_cents
                .filter(|_| has_pitch(&heard.sound, guess)),
            ..distance
        }
    };
    let candidate = |model: Model| -> Result<Candidate, MatchError> {
        let fitted = fit::fit(model, &recordings, options, progress)?;
        let heard = match model {
            Model::Machine(_) if options.model.is_none() => {
                channel::fit(fitted.sound, &features[0])
            }
            _ => fitted.sound.into(),
        };
        let played = play(&heard, fitted.velocities[0], 0)?;
        Ok(Candidate {
            loudness_db: loudness_db(&played),
            distance: distance(&heard, 0, played),
            heard,
            velocities: fitted.velocities,
        })
    };

    let mut best: Option<Candidate> = None;
    for model in models_for(guess, options) {
        let least_db = best
            .as_ref()
            .map_or(f64::INFINITY, |it| it.distance.bands_db);
        let is_circuit = matches!(model, Model::Machine(_));
        if least_db
            <= if is_circuit {
                CIRCUIT_DB
            } else {
                FAR_CIRCUIT_DB
            }
        {
            break;
        }
        let new = candidate(model)?;
        let margin_db = if is_circuit { 0.0 } else { BODY_GAIN_DB };
        if new.distance.bands_db < least_db - margin_db {
            best = Some(new);
        }
    }
    let best = best.ok_or(MatchError::NoTakes)?;

    let fitted =
        chosen
            .iter()
            .zip(&best.velocities)
            .enumerate()
            .map(|(index, (ranked, &velocity))| {
                let distance = if index == 0 {
                    best.distance
                } else {
                    distance(&best.heard, index, play(&best.heard, velocity, 0)?)
                };
                Ok(FittedTake {
                    take: ranked.take.clone(),
                    velocity,
                    distance,
                })
            });
    let fitted = fitted.collect::<Result<_, MatchError>>()?;
    let level_db = hardest_db - best.loudness_db;
    let mut pad = Pad::new(best.heard.sound);
    pad.knobs = best
        .heard
        .channel
        .with(PadKnob::Level, rounded_level(level_db));
    pad.notes = Vec::from_iter(
        guess
            .instrument
            .keys()
            .first()
            .map(|key| Trigger::new(Note::Key(*key))),
    );
    if matches!(
        pad.sound.as_ref().map(Sound::model),
        Some(Model::Machine(_))
    ) {
        pad.retrigger = Retrigger::Cut;
    } else if let Some(scatter_db) = strengths.scatter_db() {
        vary(&mut pad, scatter_db)?;
    }
    Ok(Matched {
        pad,
        guess,
        takes: takes.len(),
        strengths: strengths.count(),
        fitted,
    })
}

/// Within the fader's range, to a tenth of a decibel.
pub fn rounded_level(level_db: f64) -> f64 {
    PadKnob::Level
        .knob()
        .clamp((10.0 * level_db).round() / 10.0)
        + 0.0
}

/// The models to try, each only if those before it stayed far off.
fn models_for(Guess { instrument, origin }: Guess, options: &Options) -> Vec<Model> {
    let is_sized = options.diameter_m.is_some() && instrument.model() != Kind::Cymbal.into();
    let is_drum = is_sized || options.depth_m.is_some() || options.wires.is_some();
    if let Some(model) = options.model.or(is_drum.then_some(Model::Physical)) {
        return vec![model];
    }
    if origin == Origin::Acoustic {
        return vec![instrument.model()];
    }
    let circuits = instrument.machines();
    let synth = circuits.first().map(|_| &Machine::Synth);
    let machines = circuits
        .iter()
        .chain(synth)
        .map(|machine| Model::from(*machine));
    // A circuit's tone keeps its phase and may glide, which only a drum's partials follow.
    let drum = (instrument.model() == Kind::Struck.into()).then_some(Model::Physical);
    machines.chain([instrument.model()]).chain(drum).collect()
}

/// Makes a pad's hits about as far apart in bands as the repeats were.
fn vary(pad: &mut Pad, scatter_db: f64) -> Result<(), MatchError> {
    let Some(Sound {
        source: Source::Body(body),
        ..
    }) = &mut pad.sound
    else {
        let share = (scatter_db - VARIED_DB[0]) / (VARIED_DB[1] - VARIED_DB[0]);
        pad.knobs[PadKnob::Variation] = (100.0 * share.clamp(0.0, 1.0)).round();
        return Ok(());
    };
    let with = |scatter: f64| {
        let mut body = Body::clone(body);
        body.ways
            .iter_mut()
            .for_each(|way| way.scatter = Some(scatter));
        Arc::new(body)
    };
    let squared_db = |scatter: f64| -> Result<f64, MatchError> {
        let heard = Sound::from(Source::Body(with(scatter))).into();
        let timbres =
            (0..4).map(|draw| play(&heard, 1.0, draw).map(|hit| Timbre::of(&hit[onset(&hit)..])));
        let timbres = timbres.collect::<Result<Vec<_>, _>>()?;
        Ok(timbres
            .windows(2)
            .map(|pair| timbre_distance_db(&pair[0], &pair[1]).powi(2) / 3.0)
            .sum())
    };
    let (noise, usual) = (squared_db(0.0)?, squared_db(1.0)?);
    let scatter = ((scatter_db.powi(2) - noise).max(0.0) / (usual - noise).max(0.1)).sqrt();
    *body = with(((10.0 * scatter).round() / 10.0).clamp(LEAST_SCATTER, *SCATTERS.end()));
    Ok(())
}

/// A few repeats may happen to be very alike, and a player's strokes never all are.
const LEAST_SCATTER: f64 = 0.5;
