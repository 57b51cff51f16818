//! A strip for each pad of the bank.

use std::iter;

use batterhead_dsp::kit::{Control, Kit, OUTPUT_COUNT, Pad, PadKnob};
use egui::{Align, Rect, StrokeKind, Ui, vec2};

use crate::activity::Activity;
use crate::layout::Cut;
use crate::panels::parameter;
use crate::session::Session;
use crate::theme::{self, AMBER, CONTROL_RADIUS, DIM, FAINT, RED, TEXT};
use crate::widgets::{Button, Dial, card, choice, name_tag, text};

const SMALL_ROW: f32 = 22.0;

pub fn show(ui: &mut Ui, rect: Rect, session: &mut Session, activity: &Activity) {
    let kit = session.kit();
    for (pad, strip) in session.bank().zip(rect.grid(session.bank().len(), 1, 3.0)) {
        card(ui, strip);
        let colour = theme::colour_of(&kit.pads[pad]);
        if ui.rect_contains_pointer(strip) && ui.input(|input| input.pointer.any_pressed()) {
            session.select(pad);
        }
        if session.selected() == pad {
            let (fill, edge) = (colour.gamma_multiply(0.06), (1.0, colour));
            (ui.painter()).rect(strip, CONTROL_RADIUS + 3.0, fill, edge, StrokeKind::Inside);
        }
        let mut inside = strip.shrink2(vec2(2.0, 8.0));
        let number = (pad + 1).to_string();
        text(
            ui,
            inside.cut_top(14.0, 0.0),
            Align::Center,
            &number,
            theme::bold(10.0),
            colour,
        );
        if kit.pads[pad].sound.is_some() {
            let level = activity.pads[pad].level;
            show_strip(ui, inside, session, &kit, pad, level);
        }
    }
}

fn show_strip(
    ui: &mut Ui,
    mut rect: Rect,
    session: &mut Session,
    kit: &Kit,
    pad: usize,
    level: f32,
) {
    let strip = &kit.pads[pad];
    let name_of = |what: &str| format!("Pad {} {what}", pad + 1);
    let ink = if kit.is_heard(pad) { TEXT } else { FAINT };
    name_tag(
        ui,
        rect.cut_top(30.0, 4.0).expand2(vec2(1.0, 0.0)),
        Align::Center,
        &strip.name,
        theme::regular(10.5),
        ink,
    );

    let mut setting = |title| {
        let field = rect.cut_bottom(SMALL_ROW, 1.0).shrink2(vec2(2.0, 0.0));
        text(
            ui,
            rect.cut_bottom(14.0, 4.0),
            Align::Center,
            title,
            theme::bold(9.0),
            DIM,
        );
        field
    };
    let numbers = || (1..=OUTPUT_COUNT as u8).map(Some);
    let show = |number: &Option<u8>| number.map_or("Off".to_owned(), |number| number.to_string());
    let groups = iter::once(None).chain(numbers());
    let field = setting("CHOKE");
    if let Some(group) = choice(
        ui,
        field,
        &name_of("Choke group"),
        strip.choke_group,
        groups,
        show,
    ) {
        session.edit(|kit| kit.pads[pad].choke_group = group);
    }
    let (own, field) = (
        Some(Pad::default().output_at(pad) as u8 + 1),
        setting("OUT"),
    );
    if let Some(output) = choice(
        ui,
        field,
        &name_of("Output"),
        strip.output.or(own),
        numbers(),
        show,
    ) {
        session.edit(|kit| kit.pads[pad].output = output.filter(|_| output != own));
    }

    let [mute, solo] = (rect.cut_bottom(SMALL_ROW, 6.0).shrink2(vec2(2.0, 0.0))).columns(2.0);
    if Button::new(&name_of("Mute"))
        .caption("M")
        .switch(strip.mute, RED)
        .clicked(ui, mute)
    {
        session.edit(|kit| kit.pads[pad].mute ^= true);
    }
    if Button::new(&name_of("Solo"))
        .caption("S")
        .switch(strip.solo, AMBER)
        .clicked(ui, solo)
    {
        session.edit(|kit| kit.pads[pad].solo ^= true);
    }

    let control = |knob| Control::Channel { pad, knob };
    let pan = rect.cut_top(48.0, 10.0).expand2(vec2(2.0, 0.0));
    parameter(session, control(PadKnob::Pan), |dial| {
        Dial { label: "", ..dial }.rotary(ui, pan)
    });
    let fader = rect.expand2(vec2(2.0, 0.0));
    parameter(session, control(PadKnob::Level), |dial| {
        dial.fader(ui, fader, level)
    });
}
