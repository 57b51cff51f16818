//! Any knobs, keys, rates and timing, sensible or not.

use batterhead_measure::cases::seeded;
use batterhead_measure::level::peak;
use proptest::prelude::*;
use proptest::sample::select;

use crate::take::{Take, models, render};

fn nonsense() -> impl Strategy<Value = f64> {
    select(&[f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -1e300, 1e-300][..])
}

fn position() -> impl Strategy<Value = f64> {
    prop_oneof![4 => 0.0..1.0, 2 => select(&[0.0, 1.0][..]), 1 => nonsense()]
}

prop_compose! {
    fn take()(
        machine in select(models()),
        positions in proptest::array::uniform32(position()),
        velocity in position(),
        semitones in prop_oneof![3 => Just(0.0), 4 => -130.0..130.0, 1 => nonsense()],
        pitch_semitones in prop_oneof![3 => Just(0.0), 4 => -50.0..50.0, 1 => nonsense()],
        seed: u64,
        rate_hz in select(&[8e3, 22_050.0, 44_100.0, 48e3, 96e3, 384e3][..]),
    ) -> Take {
        let mut take = Take { velocity, semitones, pitch_semitones, seed, rate_hz, ..Take::of(machine) };
        for (knob, position) in machine.knobs().iter().zip(positions) {
            let sensible = (0.0..=1.0).contains(&position);
            take = take.set(knob.id, if sensible { knob.value_at(position) } else { position });
        }
        take
    }
}

proptest! {
    #![proptest_config(seeded(1_500))]

    #[test]
    fn any_hit_is_bounded_and_ends(take in take()) {
        prop_assert!(peak(&take.play().samples) <= 1.0);
    }

    #[test]
    fn any_run_of_hits_is_bounded_and_the_same_at_any_block_size(
        hits in proptest::collection::vec((take(), prop_oneof![0..200_usize, 0..6_000_usize]), 1..6),
        block in select(&[1, 37, 64, 4_096][..]),
    ) {
        let [mut whole, mut split] = [(); 2].map(|()| hits[0].0.player());
        for (take, gap) in hits {
            take.strike_afresh(&mut whole);
            take.strike_afresh(&mut split);
            let expected = render(&mut whole, gap);
            prop_assert!(peak(&expected) <= 1.0);
            for expected in expected.chunks(block) {
                let asleep = !split.is_sounding();
                prop_assert_eq!(render(&mut split, expected.len()), expected);
                prop_assert!(!asleep || peak(expected) == 0.0);
            }
        }
    }
}
