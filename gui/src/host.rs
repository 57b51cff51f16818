//! All that the editor needs of whatever it is running in.

use batterhead_dsp::engine::Remote;
use batterhead_dsp::kit::{Control, Positions};

/// One instance of the instrument, and the host that owns its parameters.
///
/// [`Positions`] says where the host has each parameter now. A move may take some time to show
/// there, or never show if the host overrules it.
pub trait Host: Positions + Send {
    /// The way to the engine.
    fn remote(&self) -> &Remote;

    /// The user has taken hold of a control.
    fn begin_gesture(&self, control: Control);

    /// Moves a control that is being held, to a position from 0 to 1.
    fn set_position(&self, control: Control, position: f32);

    /// The user has let go of a control.
    fn end_gesture(&self, control: Control);

    /// Why the host's last state or sample rate was refused, as a sentence, once.
    fn take_refusal(&self) -> Option<String>;
}
