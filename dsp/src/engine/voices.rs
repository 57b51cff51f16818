//! Both pools of voices, and what strokes, chokes and kit changes do to them.

use super::owner::Owner;
use super::pool::{Limits, Playing, Pool};
use super::strip::{Fade, Strip};
use crate::hit::Hit;
use crate::kit::{Kit, Note, Notes, Pad, Retrigger, Source};
use crate::machines::{Machine, MachineVoice};
use crate::physical::{Drum, PhysicalVoice};

/// Three hits for every pad.
const MACHINE_LIMITS: Limits = Limits {
    ringing: 48,
    spare: 24,
};

/// A drum for every pad and half as many again, for racks and melodies.
const PHYSICAL_LIMITS: Limits = Limits {
    ringing: 24,
    spare: 8,
};

/// Four hits on one cymbal hide a fifth and quieter one, and keep a ride pattern cheap.
const MACHINE_HITS_PER_DRUM: usize = 4;

pub(super) struct Voices {
    machines: Pool<MachineVoice>,
    physical: Pool<PhysicalVoice>,
}

impl Voices {
    pub fn new(sample_rate_hz: f64) -> Self {
        Self {
            machines: Pool::new(MACHINE_LIMITS, || MachineVoice::new(sample_rate_hz)),
            physical: Pool::new(PHYSICAL_LIMITS, || PhysicalVoice::new(sample_rate_hz)),
        }
    }

    pub fn any_playing(&self) -> bool {
        !(self.machines.playing.is_empty() && self.physical.playing.is_empty())
    }

    /// Starts a hit, and stops what it cuts or chokes. A physical pad comes with its `drum`.
    pub fn strike(
        &mut self,
        pad: &Pad,
        drum: Option<&mut Drum>,
        owner: Owner,
        strip: Strip,
        hit: &Hit<'_>,
    ) {
        let same_pad = |old: &Owner| !old.orphaned && old.drum.pad == owner.drum.pad;
        let same_drum = |old: &Owner| same_pad(old) && old.drum == owner.drum;
        let cuts = |old: &Owner| match (pad.retrigger, &pad.notes) {
            (Retrigger::Ring, _) => false,
            (Retrigger::Cut, Notes::Single(_)) => same_drum(old),
            (Retrigger::Cut, Notes::Pitches(_)) => same_pad(old),
        };
        let chokes = |old: &Owner| {
            old.choke_group.is_some()
                && old.choke_group == owner.choke_group
                && old.note != owner.note
        };

        // A voice that is struck again takes its ring with it, which must not jump in level or
        // from one bus to another.
        let is_mixed_alike =
            |old: &Playing| old.owner.output == owner.output && old.strip.can_pass_to(&strip);
        let still_rings = |old: &Playing| same_drum(&old.owner) && is_mixed_alike(old);

        // A machine voice cuts its own last hit without adding to the new one's peak, so it is
        // struck again wherever the two hits are mixed alike.
        let recut = self
            .machines
            .find(|old| cuts(&old.owner) && is_mixed_alike(old) && old.strip.has_gains_of(&strip));
        self.machines.fade(Fade::Cut, recut, cuts);
        self.machines.fade(Fade::Choke, recut, chokes);
        self.physical.fade(Fade::Cut, None, cuts);
        self.physical.fade(Fade::Choke, None, chokes);

        match (pad.sound.as_ref().map(|sound| &sound.source), drum) {
            (Some(Source::Machine(Machine::Cymbal)), _) if pad.retrigger == Retrigger::Ring => {
                let ringing_plate = self.machines.find(still_rings);
                if ringing_plate.is_none() {
                    self.machines
                        .make_room(MACHINE_HITS_PER_DRUM, |old| same_drum(&old.owner));
                }
                self.machines
                    .voice_for(ringing_plate, owner, strip)
                    .strike_again(Machine::Cymbal, hit);
            }
            (Some(Source::Machine(machine)), _) => {
                self.machines
                    .make_room(MACHINE_HITS_PER_DRUM, |old| same_drum(&old.owner));
                self.machines
                    .voice_for(recut, owner, strip)
                    .strike(*machine, hit);
            }
            (_, Some(drum)) => {
                let moving_head = self.physical.find(still_rings);
                self.physical
                    .voice_for(moving_head, owner, strip)
                    .strike(drum, hit);
            }
            (_, None) => {}
        }
    }

    /// Fades every drum that `note` plays, whichever note set it ringing: a hand on a cymbal's edge
    /// stops its bow and bell too.
    pub fn stop_note(&mut self, kit: &Kit, note: Note, on_pads: impl Fn(&Pad) -> bool) {
        for (index, pad) in kit.pads.iter().enumerate().filter(|(_, pad)| on_pads(pad)) {
            if let Some(trigger) = pad.trigger(note) {
                let drum = Owner::new(index, pad, &trigger).drum;
                self.choke(|old| {
                    if old.orphaned {
                        old.note == note
                    } else {
                        old.drum == drum
                    }
                });
            }
        }
    }

    pub fn choke(&mut self, which: impl Fn(&Owner) -> bool) {
        self.machines.fade(Fade::Choke, None, &which);
        self.physical.fade(Fade::Choke, None, &which);
    }

    /// Lets the voices of replaced pads ring out on their own, at the level that they had.
    pub fn change_kit(&mut self, old: &Kit, new: &Kit) {
        for playing in self
            .machines
            .playing
            .iter_mut()
            .chain(&mut self.physical.playing)
        {
            let [before, after] = [old, new].map(|kit| {
                kit.pads[playing.owner.drum.pad]
                    .sound
                    .as_ref()
                    .map(|sound| &sound.source)
            });
            playing.owner.orphaned |= old.name != new.name || before != after;
        }
    }

    pub fn render(&mut self, scratch: &mut [f32], mut mix: impl FnMut(&mut Playing, &mut [f32])) {
        self.machines.render(scratch, &mut mix);
        self.physical.render(scratch, &mut mix);
    }

    pub fn reset(&mut self) {
        self.machines.reset();
        self.physical.reset();
    }
}
