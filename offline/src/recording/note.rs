//! What a user should know of how a recording was taken.

use std::fmt;

/// Something that was left out of a recording, or that is wrong with it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the messages say it all")]
pub enum Note {
    OneChannel { number: usize },
    EarlierSound { seconds: f64 },
    NextHit { seconds: f64 },
    OtherInstruments { hits: usize },
    Background,
    Clipped,
    CutShort { ending_db: f64 },
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OneChannel { number } => write!(
                out,
                "the channels partly cancel when summed, so only channel {number} is measured"
            ),
            Self::EarlierSound { seconds } => write!(
                out,
                "the hit is at {seconds:.2} s, and a quieter sound before it is left out"
            ),
            Self::NextHit { seconds } => write!(
                out,
                "another hit follows after {seconds:.2} s, and is left out"
            ),
            Self::OtherInstruments { hits } => write!(
                out,
                "hits that sound like another instrument are left out: {hits} in this file"
            ),
            Self::Background => write!(
                out,
                "rumble, noise or another ring lies under the hit, and is taken out where it can be"
            ),
            Self::Clipped => write!(out, "the wave has flat tops, so it was probably clipped"),
            Self::CutShort { ending_db } => write!(
                out,
                "the hit ends only {:.0} dB under its loudest, so its tail is unknown",
                ending_db.abs()
            ),
        }
    }
}
