//! The host's fixed list of controls.

use std::collections::HashSet;

use batterhead_dsp::kit::{Control, Kit, Pad, Sound, factory};
use batterhead_dsp::knob::Role;
use batterhead_dsp::model::Model;
use batterhead_dsp::physical::Document;
use batterhead_measure::cases::seeded;
use proptest::prelude::*;
use serde_json::json;

use crate::stage::{Stage, Table, first_pad, kit_of, note};
use crate::streams::busy_kit;

#[test]
fn every_control_has_its_own_index_and_id() {
    assert!(Control::all().map(Control::index).eq(0..Control::COUNT));
    assert_eq!(
        Control::all()
            .map(Control::id)
            .collect::<HashSet<_>>()
            .len(),
        1 + 8 + 16 * 30
    );
    assert_eq!(
        Control::Pad {
            pad: 2,
            role: Role::ResoTune
        }
        .id(),
        "pad_3_reso_tune"
    );
}

#[test]
fn no_model_hides_a_knob_behind_another_or_behind_the_mixer() {
    for model in Model::all() {
        let mut roles = HashSet::from([Role::Level, Role::Pan, Role::Variation]);
        assert!(
            model
                .knobs()
                .iter()
                .filter_map(|knob| knob.role)
                .all(|role| roles.insert(role)),
            "{}",
            model.id()
        );
    }
}

#[test]
fn a_kit_survives_a_trip_through_the_hosts_positions_to_the_last_bit() {
    for kit in factory::KITS
        .iter()
        .map(|known| known.kit())
        .chain([busy_kit()])
    {
        assert_eq!(kit.with_positions(&Table::of(&kit)), kit);
    }
}

#[test]
fn a_knob_moved_stored_and_moved_back_regains_an_imported_value_beyond_its_range() {
    let mut drum = Document::default();
    drum.batter.tension_n_per_m = 4321.0;
    let mut kit = Kit::default();
    kit.pads[0] = Pad::new(Sound::imported(drum));
    assert_eq!(kit.value(first_pad(Role::Tune)), Some(4321.0));
    let mut moved = Table::of(&kit);
    moved.0[first_pad(Role::Tune).index()] = 0.3;
    let stored = Kit::from_json(kit.with_positions(&moved).to_json().unwrap().as_bytes()).unwrap();
    assert_ne!(stored, kit);
    assert_eq!(stored.with_positions(&Table::of(&kit)), kit);
}

#[test]
fn a_new_model_keeps_the_offsets_and_macros_whose_roles_it_has() {
    let notes = json!([{"note": 46, "offsets": {"decay": 0.5, "tone": 0.1}}]);
    let mut kit = kit_of(
        json!([{"name": "", "model": "hat606", "notes": notes, "macros": {"decay": {"decay": 30}, "tone": {"tone": 9}}}]),
    );
    kit.pads[0].set_sound(Sound::new("tom909".parse().unwrap()));
    let notes = json!([{"note": 46, "offsets": {"decay": 0.5}}]);
    assert_eq!(
        kit,
        kit_of(
            json!([{"name": "", "model": "tom909", "notes": notes, "macros": {"decay": {"decay": 30}}}])
        )
    );
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn a_stored_kit_sounds_like_the_positions_that_were_folded_into_it(positions in prop::collection::vec(0.0..=1.0_f32, Control::COUNT)) {
        let table = Table(positions);
        let stored = Kit::from_json(busy_kit().with_positions(&table).to_json().unwrap().as_bytes()).unwrap();
        let [automated, reopened] = [Stage { table, ..Stage::new(&busy_kit()) }, Stage::new(&stored)].map(|mut stage| {
            for key in [36, 38, 46, 45, 60] {
                stage.send(note(key)).wait(0.02);
            }
            stage.tape
        });
        prop_assert!(automated == reopened);
    }
}
