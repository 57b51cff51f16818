//! The place in the song, which the LFOs and the kit's pattern follow.

#[derive(Default)]
pub(super) struct Beat {
    /// For the samples that are being rendered.
    pub now: f64,
    /// Whether the host's song is playing, and says where.
    pub is_hosts: bool,
    /// Whether the count has jumped since the pattern last kept to it.
    pub has_jumped: bool,
    /// The clock and the place at the last jump or change of tempo, from which the rest is counted.
    pub since_clock: u64,
    pub since_beats: f64,
}
