//! Both pools of voices, and what strokes, chokes and kit changes do to them.

use super::owner::Owner;
use super::pool::{Limits, Playing, Pool};
use super::strip::{Fade, Strip};
use crate::hit::Hit;
use crate::kit::{Kit, Note, Notes, Pad, Retrigger};
use crate::voice::{Family, Player, Prepared};

/// Four hits on one cymbal hide a fifth and quieter one, and keep a ride pattern cheap.
const MACHINE_HITS_PER_DRUM: usize = 4;

pub(super) struct Voices {
    pools: [Pool; Family::ALL.len()],
}

impl Voices {
    pub fn new(sample_rate_hz: f64) -> Self {
        let pool = |family: Family| {
            let ringing = family.most_ringing();
            Pool::new(
                Limits {
                    ringing,
                    spare: ringing / 3,
                },
                || Player::new(family, sample_rate_hz),
            )
        };
        Self {
            pools: Family::ALL.map(pool),
        }
    }

    pub fn any_playing(&self) -> bool {
        self.pools.iter().any(|pool| !pool.playing.is_empty())
    }

    /// Starts a hit, and stops what it cuts or chokes. A physical pad comes with its `drum`.
    pub fn strike(
        &mut self,
        pad: &Pad,
        drum: Option<&mut Prepared>,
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
        let Some(prepared) = drum else { return };
        let family = prepared.family();
        let recut = self.pools[family as usize]
            .find(|old| cuts(&old.owner) && is_mixed_alike(old) && old.strip.has_gains_of(&strip));
        for (pool, kind) in self.pools.iter_mut().zip(Family::ALL) {
            let spared = recut.filter(|_| kind == family);
            pool.fade(Fade::Cut, spared, cuts);
            pool.fade(Fade::Choke, spared, chokes);
        }
        let pool = &mut self.pools[family as usize];
        let again = recut.or_else(|| pool.find(still_rings).filter(|_| family.is_lasting()));
        if again.is_none() {
            pool.make_room(MACHINE_HITS_PER_DRUM, |old| same_drum(&old.owner));
        }
        let player = pool.voice_for(again, owner, strip);
        if recut.is_some() {
            player.cut();
        }
        player.strike(prepared, hit);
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
        self.pools
            .iter_mut()
            .for_each(|pool| pool.fade(Fade::Choke, None, &which));
    }

    /// Lets the voices of replaced pads ring out on their own, at the level that they had.
    pub fn change_kit(&mut self, old: &Kit, new: &Kit) {
        for playing in self.pools.iter_mut().flat_map(|pool| &mut pool.playing) {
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
        self.pools
            .iter_mut()
            .for_each(|pool| pool.render(scratch, &mut mix));
    }

    pub fn reset(&mut self) {
        self.pools.iter_mut().for_each(Pool::reset);
    }
}
