//! The end of the engine that is not on the audio thread: kits go in, meters come out.

use std::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::clip::{Clip, ClipPlayer};
use super::hand_over::HandOver;
use super::learned::Held;
use super::overrides::Move;
use super::render::Engine;
use super::rig::{Change, Rig};
use super::settings::Settings;
use super::shared::{ReceivedNote, Shared};
use crate::hit::check_sample_rate;
use crate::json;
use crate::kit::{Control, Kit};

/// Holds the current kit, makes engines, and steers the latest one from any other thread.
///
/// It exists before any engine does and outlives them all, so a kit can be loaded before
/// activation, and survives a change of sample rate. Clones share everything.
#[derive(Clone)]
pub struct Remote {
    shared: Arc<Shared>,
    /// Never locked by the audio thread.
    loaded: Arc<Mutex<Loaded>>,
}

struct Loaded {
    kit: Arc<Kit>,
    /// The way to the latest engine, once there is one.
    hand_over: Option<HandOver<Rig>>,
    clips: Option<HandOver<Clip>>,
}

impl Remote {
    /// Starts with a kit, if that is valid.
    pub fn new(kit: Kit) -> Result<Self, json::Error> {
        kit.check()?;
        let loaded = Loaded {
            kit: Arc::new(kit),
            hand_over: None,
            clips: None,
        };
        Ok(Self {
            shared: Arc::default(),
            loaded: Arc::new(Mutex::new(loaded)),
        })
    }

    /// Builds an engine that plays the current kit. Later kits go to it, and to no earlier one.
    pub fn engine(&self, sample_rate_hz: f64) -> Result<Engine, json::Error> {
        check_sample_rate(sample_rate_hz)?;
        let mut loaded = self.loaded();
        let rig = Rig::build(Arc::clone(&loaded.kit), sample_rate_hz)?;
        let hand_over = loaded
            .hand_over
            .insert(HandOver::new(sample_rate_hz))
            .twin();
        let clips = ClipPlayer::new(loaded.clips.insert(HandOver::new(sample_rate_hz)).twin());
        Ok(Engine::new(rig, hand_over, clips, Arc::clone(&self.shared)))
    }

    /// Checks and builds a kit on this thread, and hands it to the engine, which plays it from its
    /// next block. The newest kit wins, even while audio is stopped. An error changes nothing.
    pub fn load(&self, kit: Kit) -> Result<(), json::Error> {
        self.load_ahead(kit, Change::Edit, Vec::new())
    }

    /// Like [`Self::load`], for a kit whose parameters the host is about to be given. The engine
    /// plays it with those `moves` made from its first sample, however long the host takes.
    pub fn load_ahead(
        &self,
        kit: Kit,
        change: Change,
        moves: Vec<Move>,
    ) -> Result<(), json::Error> {
        kit.check()?;
        let kit = Arc::new(kit);
        let mut loaded = self.loaded();
        if let Some(hand_over) = &loaded.hand_over {
            let mut rig = Rig::build(Arc::clone(&kit), hand_over.sample_rate_hz)?;
            (rig.change, rig.moves) = (change, moves);
            hand_over.offer(rig);
        }
        loaded.kit = kit;
        self.shared
            .learned
            .let_go(|_| change == Change::Replacement);
        Ok(())
    }

    /// The kit that was last loaded.
    pub fn kit(&self) -> Arc<Kit> {
        Arc::clone(&self.loaded().kit)
    }

    /// How MIDI input is read.
    pub fn settings(&self) -> Settings {
        Settings {
            learned: self.shared.learned.learned(),
            ..self.shared.settings()
        }
    }

    /// Changes how MIDI input is read, from the next event on.
    pub fn set_settings(&self, settings: Settings) {
        self.shared.set_settings(settings);
        self.shared.learned.set_learned(&settings.learned);
    }

    /// Where learned controllers are holding their controls.
    pub fn held(&self) -> Held {
        self.shared.learned.held()
    }

    /// Gives a control back to the host or the kit, until its controller moves again.
    pub fn let_go(&self, control: Control) {
        self.shared.learned.let_go(|held| held == control);
    }

    /// The first controller that could be learned and has moved since the last call. A fine one
    /// sends its coarse half first.
    pub fn take_first_controller(&self) -> Option<u8> {
        self.shared.take_first_controller()
    }

    /// That of the latest engine, once there is one.
    pub fn sample_rate_hz(&self) -> Option<f64> {
        Some(self.loaded().clips.as_ref()?.sample_rate_hz)
    }

    /// Plays a clip on the first bus, in place of any other. An empty one only stops that.
    pub fn play_clip(&self, clip: Clip) {
        if let Some(clips) = &self.loaded().clips {
            clips.offer(Box::new(clip));
        }
    }

    /// Strikes a pad, counted from 0, at the start of the next block.
    pub fn audition(&self, pad: usize, velocity: f32) {
        self.audition_note(pad, None, velocity);
    }

    /// Like [`Self::audition`], for the note at a place in the pad's list.
    pub fn audition_note(&self, pad: usize, place: Option<usize>, velocity: f32) {
        if let Some(shared) = self.shared.pads.get(pad) {
            shared
                .audition_place
                .store(place.unwrap_or(usize::MAX), Relaxed);
            shared.audition_velocity.store(velocity, Relaxed);
            self.shared
                .auditions
                .fetch_or(u64::from(velocity > 0.0) << pad, Release);
        }
    }

    /// Starts the kit's pattern, which loops, or stops it.
    pub fn set_groove_playing(&self, playing: bool) {
        self.shared.groove_playing.store(playing, Relaxed);
    }

    /// Whether the kit's pattern is playing.
    pub fn is_groove_playing(&self) -> bool {
        self.shared.groove_playing.load(Relaxed)
    }

    /// The peak amplitude of a pad since the last call, after level, pan and master.
    pub fn take_pad_peak(&self, pad: usize) -> f32 {
        self.shared
            .pads
            .get(pad)
            .map_or(0.0, |shared| shared.peak.take())
    }

    /// The peak amplitudes of the overheads and of the room pair since the last call.
    pub fn take_microphone_peaks(&self) -> [f32; 2] {
        self.shared.microphones.each_ref().map(|peak| peak.take())
    }

    /// The peak amplitude on any output since the last call, before the ceiling.
    pub fn take_output_peak(&self) -> f32 {
        self.shared.output_peak.take()
    }

    /// The most that the compressor has taken away since the last call, in decibels.
    pub fn take_reduction_db(&self) -> f32 {
        self.shared.reduction.take()
    }

    /// How often a pad has been struck. It only ever changes by counting up, and wraps.
    pub fn hit_count(&self, pad: usize) -> u32 {
        self.shared
            .pads
            .get(pad)
            .map_or(0, |shared| shared.hit_count.load(Relaxed))
    }

    /// The last note that passed the channel filter since the last call, for MIDI learn.
    pub fn take_last_note(&self) -> Option<ReceivedNote> {
        self.shared.take_last_note()
    }

    fn loaded(&self) -> MutexGuard<'_, Loaded> {
        self.loaded.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
