//! Decides what a stroke does to a drum that has only just been struck.
//!
//! Strokes that crowd each other can add up in step, and a stretched or oncoming head answers with
//! more than their sum, so the ring gives way as far as it must. Nor can a stroke be spliced into a
//! stick that is pressing: the force would jump, and the upper modes make a blast of a jump.

/// A stroke and the ring before it may add up to this many times the strongest stroke, on a head of
/// each [`Temper`]. They leave room under 7 dB for what such a head adds to the sum.
const MOST_EVEN_SUM: f64 = 1.6;
const MOST_TOUCHY_SUM: f64 = 1.3;
const MOST_CHAOTIC_SUM: f64 = 1.1;
/// A touchy head becomes even over this time, as its upper modes die.
const TOUCHY_SECONDS: f64 = 0.1;
/// A stick masks less and less of a weaker stroke as its own attack passes, and none after this.
const MASKING_SECONDS: f64 = 0.04;
/// A ring below this share of a stroke is too faint to alter what the stroke leaves.
const FAINT_RING: f64 = 0.1;

/// Two measures of a ring that go with its amplitude squared: its energy, and its power at the
/// microphone. A burst can fill a mode that only one of them notices.
pub type Vigour = [f32; 2];

/// How far beyond their sum a head may answer two strokes. Only an even one takes two at a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Temper {
    Even,
    /// It meets a hard tip, or has new coefficients.
    Touchy,
    /// It is stretched far past its tension.
    Chaotic,
}

/// What a stroke meets.
#[derive(Clone, Copy, Debug)]
pub struct Head {
    /// Whether an earlier stroke has more to give it.
    pub is_driven: bool,
    pub temper: Temper,
    pub now: Vigour,
    /// As the last stroke left it.
    pub struck: Vigour,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry {
    /// The stroke adds to this share of the motion.
    Joins { kept: f64 },
    /// The earlier stick is lifted, and the stroke finds the drum at rest.
    Replaces,
    /// The stroke does not reach the head.
    Masked,
}

/// The strokes since the drum was at rest. Amplitudes are in units of a full stroke's.
#[derive(Clone, Copy, Debug, Default)]
pub struct Crowd {
    strongest: f64,
    /// The last stroke that reached the head, and the motion that it met.
    last: f64,
    met: f64,
    /// What a full stroke leaves in a still drum.
    unit: Vigour,
}

impl Crowd {
    /// `strength` is the part of `velocity` that reaches the head and not only the hoop, and
    /// `gap_seconds` the time since the last stroke that was not masked.
    pub fn admit(&mut self, velocity: f64, strength: f64, gap_seconds: f64, head: Head) -> Entry {
        let strongest = self.strongest.max(strength);
        let most_sum = match head.temper {
            Temper::Even => MOST_EVEN_SUM,
            Temper::Touchy => {
                let calm = (gap_seconds / TOUCHY_SECONDS).min(1.0);
                MOST_TOUCHY_SUM + calm * (MOST_EVEN_SUM - MOST_TOUCHY_SUM)
            }
            Temper::Chaotic => MOST_CHAOTIC_SUM,
        };
        let room = most_sum * strongest - velocity.min(strongest);
        let (entry, met) = if !head.is_driven {
            let ring = self.ring(head);
            let kept = if ring > room { room / ring } else { 1.0 };
            (Entry::Joins { kept }, kept * ring)
        } else if head.temper == Temper::Even && self.met + self.last <= room {
            (Entry::Joins { kept: 1.0 }, self.met + self.last)
        } else if strength > self.last * (1.0 - gap_seconds / MASKING_SECONDS).max(0.0) {
            (Entry::Replaces, 0.0)
        } else {
            return Entry::Masked;
        };
        (self.strongest, self.last, self.met) = (strongest, strength, met);
        entry
    }

    fn ring(&mut self, head: Head) -> f64 {
        let (sum, met_nothing) = (self.met + self.last, self.met <= FAINT_RING * self.last);
        if sum == 0.0 {
            return 0.0;
        }
        let mut square = 0.0_f32;
        for ((unit, now), struck) in self.unit.iter_mut().zip(head.now).zip(head.struck) {
            // At least this, since at best the last stroke and what it met added up in step.
            let least = struck / (sum * sum) as f32;
            *unit = if met_nothing { least } else { unit.max(least) };
            square = square.max(now / unit.max(f32::MIN_POSITIVE));
        }
        f64::from(square.sqrt()).min(sum)
    }
}
