//! How one stroke differs from those that were recorded, band by band.

use super::nodes::Nodes;
use super::wires::Rattle;
use crate::body::{Shading, below, gain_at};
use crate::parts::chunk::Chunk;
use crate::physical::blueprint::Stance;
use crate::physical::contact::head_share;
use crate::physical::modes::muffled_per_second;

/// The air and the far head pull the lowest partial by at most this ratio: three semitones.
const MOST_PULL: f64 = 1.19;

/// No document moves a measured drum further than this, in pitch or in any loss.
const MOST_TUNING: f64 = 8.0;
const MOST_LOSS_RATIO: f32 = 16.0;
/// A head with no losses at all still has the air's.
const LEAST_LOSS_PER_SECOND: f32 = 0.05;

/// The tip's force falls away above this, and hardness moves that by so many octaves end to end.
const TIP_HZ: f32 = 900.0;
const HARDNESS_OCTAVES: f64 = 4.5;
/// A stroke that is softer than any recorded presses the tip less, which lowers it by this power of
/// the velocity.
const SOFTENING_EXPONENT: f64 = 0.5;

/// The head's slow motion throws the wires, so they miss this much of a change of tip.
const WIRES_DEAFNESS: f32 = 0.7;

/// ATK.T tilts the click about this, by so many octaves of power at either end for each of its own.
const CLICK_HZ: f32 = 3_000.0;
const CLICK_TILT: f64 = 1.0;

/// The factors on the batter head's partials, and the further one on its lowest.
fn tunings(recorded: &Stance, now: &Stance) -> [f64; 2] {
    let head = now.head_hz / recorded.head_hz;
    let pull = now.pitch_hz / recorded.pitch_hz / head;
    [
        head.clamp(MOST_TUNING.recip(), MOST_TUNING),
        pull.max(MOST_PULL.recip()).min(MOST_PULL),
    ]
}

/// The pitch on which it settles now.
pub fn pitch_hz(recorded: &Stance, now: &Stance) -> f64 {
    recorded.pitch_hz * tunings(recorded, now).iter().product::<f64>()
}

/// The bands are those of the recording, wherever the tuning has taken them.
pub struct Departure {
    pub tuning: f64,
    pub pull: f64,
    /// The factor on the glide.
    pub stretch: f64,
    /// The share of the recorded stroke that RIM leaves.
    pub reach: f64,
    /// What the tip does to the power.
    pub tone: Chunk,
    /// The factor on the partials' power, and the further one on those that outlast the stick.
    pub power: Chunk,
    pub lasting_power: Chunk,
    /// The factor on their losses, and what is then added to those.
    pub loss: Chunk,
    pub added_loss_per_second: Chunk,
    pub upper: Shading,
}

/// What a departure is worked out from.
pub struct Circumstances<'a> {
    pub recorded: &'a Stance,
    pub now: &'a Stance,
    pub nodes: &'a Nodes,
    pub centre_hz: Chunk,
    pub velocity: f64,
    /// Of the softest stroke that was recorded.
    pub softest_velocity: f64,
    /// How much faster than real time the drum's own runs.
    pub pitch_ratio: f64,
}

impl Circumstances<'_> {
    #[inline(always)]
    pub fn departure(&self) -> Departure {
        let Self {
            recorded,
            now,
            centre_hz: hz,
            ..
        } = *self;
        let [tuning, pull] = tunings(recorded, now);
        let (feel, own_feel) = (now.beater.feel(), recorded.beater.feel());
        let hardening = now.hardness01 + feel.hardening - recorded.hardness01 - own_feel.hardening;
        let tip = |ratio: f64| {
            hz.map(|hz| below(hz / (TIP_HZ * ratio as f32), 2) / below(hz / TIP_HZ, 2))
        };
        let tone = tip((HARDNESS_OCTAVES * hardening).exp2());
        let softening = (self.velocity / self.softest_velocity)
            .min(1.0)
            .powf(SOFTENING_EXPONENT);

        // What reached the hoop alone cannot be given back to the head.
        let reach = (head_share(now.rim01) / head_share(recorded.rim01)).min(1.0);
        let (gain, weight) = (
            now.output_gain / recorded.output_gain,
            reach * feel.weight / own_feel.weight,
        );
        let ringing = tone * self.nodes.powers(now) * (gain * weight).powi(2) as f32;

        let gains = [self.velocity, self.softest_velocity].map(gain_at);
        let mut rattle = Rattle::new(recorded, now, hz, gains);
        if let Some(buzz) = &mut rattle.buzz {
            buzz.power = buzz.power * (gain * weight).powi(2) as f32;
        }
        let ratios = hz / recorded.pitch_hz as f32;
        let law = |stance: &Stance| {
            let [flat, rising, square] = stance.losses_per_second.map(|it| it as f32);
            (ratios * square + rising) * ratios + (flat + LEAST_LOSS_PER_SECOND)
        };
        let loss = (law(now) / law(recorded))
            .map(|ratio| ratio.clamp(MOST_LOSS_RATIO.recip(), MOST_LOSS_RATIO))
            * self.pitch_ratio as f32;
        let muffle = (now.muffle01.powi(2) - recorded.muffle01.powi(2))
            .max(0.0)
            .sqrt();
        let added_loss_per_second = hz.map(|hz| {
            (muffled_per_second(muffle, f64::from(hz) * tuning) * self.pitch_ratio) as f32
        });

        let spread = feel.spread / own_feel.spread;
        let click = (gain * reach * now.click_level / recorded.click_level).powi(2) * feel.click
            / (own_feel.click * spread);
        let tilt = (CLICK_TILT * (now.click_hz / recorded.click_hz).log2()) as f32;
        let click_tone = (hz.map(|hz| 1.0 - 2.0 * below(hz / CLICK_HZ, 2)) * tilt).exp2();
        Departure {
            tuning: tuning * self.pitch_ratio,
            pull,
            stretch: now.stretch_per_j / recorded.stretch_per_j * weight.min(1.0).powi(2),
            reach,
            tone,
            power: ringing * tip(softening),
            lasting_power: rattle.power.map(|power| power.min(1.0)),
            loss: loss * rattle.head_loss,
            added_loss_per_second,
            upper: Shading {
                is_driven: false,
                contact: tone * click_tone * click as f32,
                ringing: ringing
                    * rattle.power
                    * (tone.log2() * rattle.share * -WIRES_DEAFNESS).exp2(),
                loss: loss * rattle.loss,
                added_loss_per_second,
                stretch: (spread / self.pitch_ratio) as f32,
                collisions_hz: feel.strands_hz.filter(|_| own_feel.strands_hz.is_none()),
                buzz: rattle.buzz,
            },
        }
    }
}
