//! The channels that a host may ask for.

use batterhead_host::{Gap, Variant};

use crate::rig::*;

#[test]
fn a_bus_is_stereo_or_has_no_channels() {
    let mut plugin = LIBRARY.instantiate(Variant::Multi).unwrap();
    let mut channels = [2; BUS_COUNT];
    assert_eq!(plugin.arrange(&[2, 2]).unwrap(), channels);
    for refused in [&[1][..], &[2, 0, 6], &[2; BUS_COUNT + 1]] {
        assert!(plugin.arrange(refused).is_err(), "{refused:?}");
    }
    assert_eq!(plugin.arrange(&[]).unwrap(), channels);

    channels[1..].fill(0);
    assert_eq!(plugin.arrange(&channels).unwrap(), channels);
    let mut player = plugin.activate(RATE_HZ, BLOCK_FRAMES).unwrap();
    (1..BUS_COUNT).for_each(|bus| player.set_gap(bus, Some(Gap::NoChannels)));
    let heard = player.render(&fill(RATE_HZ), frames(1.0)).unwrap();
    assert!(heard[0][0] == sound(&mut instance(), &fill(RATE_HZ), 1.0));
}
