//! The stereo plugin and the one with an output per pad.

use batterhead_dsp::kit::{Kit, PAD_COUNT, factory};
use batterhead_host::{Event, Stereo, Variant};
use batterhead_measure::level::{peak, residual_db};

use crate::rig::*;

fn buses(variant: Variant, kit: &Kit, events: &[Event]) -> Vec<Stereo> {
    let mut plugin = LIBRARY.instantiate(variant).unwrap();
    plugin.load(&state_of(kit)).unwrap();
    plugin
        .bounce(RATE_HZ, BLOCK_FRAMES, events, frames(2.0))
        .unwrap()
}

#[test]
fn the_plugins_have_one_and_sixteen_named_outputs() {
    assert_eq!(instance().outputs().len(), 1);
    let names = Vec::from_iter((1..=PAD_COUNT).map(|number| format!("Out {number}")));
    assert_eq!(
        LIBRARY.instantiate(Variant::Multi).unwrap().outputs(),
        names
    );
}

#[test]
fn separate_outputs_sum_to_the_stereo_mix() {
    let events = Vec::from_iter((35..=77).map(|key| hit(key, f64::from(key - 35) * 0.04)));
    for known in factory::KITS {
        let mut kit = known.kit();
        // Each output has a ceiling of its own, and so many notes at once may reach the mix's.
        kit.master_db -= 12.0;
        let (mix, apart) = (
            buses(Variant::Stereo, &kit, &events),
            buses(Variant::Multi, &kit, &events),
        );
        let pads = kit.pads.iter().filter(|pad| pad.sound.is_some()).count();
        let sounding = apart.iter().filter(|bus| peak(&bus[0]) > 0.0).count();
        assert!(2 * sounding > pads, "{sounding} outputs of {}", known.name);
        for (side, mix) in mix[0].iter().enumerate() {
            let sum = (0..mix.len()).map(|frame| apart.iter().map(|bus| bus[side][frame]).sum());
            assert!(
                residual_db(mix, &Vec::from_iter(sum)) < -120.0,
                "{}",
                known.name
            );
        }
    }
}

#[test]
fn a_pad_sounds_on_the_output_that_it_is_routed_to_and_no_other() {
    let mut kit = kit_of("kick808".parse().unwrap());
    kit.pads.swap(0, 4);
    for (output, expected_bus) in [(None, 4), (Some(1), 0), (Some(16), 15)] {
        kit.pads[4].output = output;
        let buses = buses(Variant::Multi, &kit, &[hit(KEY, 0.0)]);
        let sounding =
            (0..PAD_COUNT).filter(|&bus| buses[bus].iter().any(|side| peak(side) != 0.0));
        assert_eq!(Vec::from_iter(sounding), [expected_bus]);
    }
}
