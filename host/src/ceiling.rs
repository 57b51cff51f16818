//! Looks behind the plugin's ceiling, which keeps every output within full scale whatever goes wrong.

use batterhead_dsp::engine::CEILING_KNEE;

/// The most that every fader, boost and resonance together may give a pile of hits. Anything that
/// runs away passes it at once.
pub const WILDEST_PEAK: f32 = 2_000.0;

/// The peak that the ceiling was given, from the one that it gave. Its curve never flattens, so this
/// is good to a tenth up to [`WILDEST_PEAK`].
pub fn before_ceiling(peak: f32) -> f32 {
    let headroom = 1.0 - CEILING_KNEE;
    match (peak - CEILING_KNEE) / headroom {
        ..=0.0 => peak,
        share @ ..1.0 => CEILING_KNEE + headroom * share / (1.0 - share),
        _ => f32::INFINITY,
    }
}
