use super::*;

/// A host that notes each parameter move, and has not yet got round to making any.
#[derive(Default)]
struct SlowHost(Mutex<Vec<(ParamPtr, f32)>>);

impl GuiContextInner for SlowHost {
    fn plugin_api(&self) -> PluginApi {
        PluginApi::Clap
    }

    unsafe fn raw_begin_set_parameter(&self, _: ParamPtr) {}

    unsafe fn raw_set_parameter_normalized(&self, parameter: ParamPtr, position: f32) {
        self.0.lock().unwrap().push((parameter, position));
    }

    unsafe fn raw_end_set_parameter(&self, _: ParamPtr) {}

    fn get_state(&self) -> PluginState {
        unreachable!("publishing needs no state")
    }

    fn set_state(&self, _: PluginState) {
        unreachable!("that would parse the kit on the audio thread")
    }

    fn request_restart(&self) {
        unreachable!("that would cut the tails")
    }
}

fn moves_on_publishing(instrument: &Instrument, kit: &Kit) -> Vec<(ParamPtr, f32)> {
    let host = SlowHost::default();
    instrument
        .publish(kit.clone(), &ParamSetter::new(&host))
        .unwrap();
    assert_eq!(*instrument.remote().kit(), *kit);
    host.0.into_inner().unwrap()
}

#[test]
fn publishing_moves_only_what_differs_even_if_the_host_lags() {
    let instrument = Instrument::default();
    let master = instrument.parameter(Control::Master).as_ptr();
    let original = instrument.kit();
    let renamed = Kit {
        name: "Mine".to_owned(),
        ..original.clone()
    };
    let loudest = Kit {
        master_db: 12.0,
        ..original.clone()
    };

    assert_eq!(moves_on_publishing(&instrument, &renamed), []);
    assert_eq!(moves_on_publishing(&instrument, &loudest), [(master, 1.0)]);
    let back = (master, original.position(Control::Master));
    assert_eq!(moves_on_publishing(&instrument, &original), [back]);
}

#[test]
fn publishing_an_invalid_kit_changes_nothing() {
    let (instrument, host) = (Instrument::default(), SlowHost::default());
    let invalid = Kit {
        master_db: 100.0,
        ..Kit::default()
    };
    assert!(
        instrument
            .publish(invalid, &ParamSetter::new(&host))
            .is_err()
    );
    assert_eq!(instrument.kit(), factory::default_kit());
    assert_eq!(host.0.into_inner().unwrap(), []);
}

#[test]
fn a_refused_state_is_reported_once() {
    let instrument = Instrument::default();
    let newer = BTreeMap::from([("instrument".to_owned(), r#"{"version":2}"#.to_owned())]);
    instrument.deserialize_fields(&newer);
    assert!(matches!(
        instrument.take_refusal(),
        Some(StateError::Newer(2))
    ));
    assert!(instrument.take_refusal().is_none());
}
