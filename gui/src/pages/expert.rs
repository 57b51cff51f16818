//! Everything in a physical pad's base document that its knobs leave out.

use batterhead_dsp::kit::Source;
use batterhead_dsp::physical::document::{ContactModel, Coupling, DecayCorrection, Head};
use batterhead_dsp::physical::{Document, knobs};
use egui::{Align, Rect, Ui};

use super::expert_fields::{self, ExpertField};
use super::scope;
use crate::layout::{Cut, GAP, ROW, next_row, scrolling};
use crate::panels::nothing_here;
use crate::preview::Preview;
use crate::session::Session;
use crate::theme::{self, AMBER, DIM};
use crate::widgets::{Button, Dial, card, list_row, segments, text};

const SECTIONS_WIDTH: f32 = 128.0;
const FIELDS_WIDTH: f32 = 320.0;

pub fn show(ui: &mut Ui, mut rect: Rect, session: &mut Session, preview: Option<&Preview>) {
    let kit = session.kit();
    let source = kit.pads[session.selected()]
        .sound
        .as_ref()
        .map(|sound| &sound.source);
    let Some(Source::Physical(base)) = source else {
        return nothing_here(ui, rect, "Only the physical drum has more than its knobs.");
    };
    let fields = expert_fields::list(base);
    let mut inside = card(ui, rect.cut_left(SECTIONS_WIDTH + FIELDS_WIDTH, GAP));
    let section = choose_section(
        ui,
        inside.cut_left(SECTIONS_WIDTH - 2.0 * GAP, GAP),
        &fields,
    );
    scope::show(ui, rect, session, preview);

    scrolling(ui, inside, section, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        let mut switched = Document::clone(base);
        switches(ui, section, &mut switched);
        if switched != **base {
            switched.repair();
            set_base(session, switched);
        }
        for field in fields.iter().filter(|field| field.section == section) {
            let dial = Dial {
                name: &field.path,
                label: &field.label,
                help: &field.help(),
                scale: field,
                value: field.value,
                colour: AMBER,
            };
            let row = next_row(ui, ROW);
            let wanted = dial.bar(ui, row).filter(|&value| value != field.value);
            match wanted.map(|value| field.set(base, value)) {
                Some(Ok(document)) => set_base(session, document),
                Some(Err(error)) => session.fail(error),
                None => {}
            }
        }
    });
}

/// Lists the document's sections, and returns the one that is open.
fn choose_section(ui: &Ui, mut rect: Rect, fields: &[ExpertField]) -> &'static str {
    let mut sections = Vec::from_iter(fields.iter().map(|field| field.section));
    sections.dedup();
    // The fields at the top of the file matter least.
    sections.sort_by_key(|section| section.is_empty());
    let id = ui.make_persistent_id("expert section");
    let kept = ui.data(|data| data.get_temp::<&str>(id));
    let open = kept
        .filter(|kept| sections.contains(kept))
        .unwrap_or("batter");
    for section in sections {
        let key = section.rsplit('.').next().unwrap_or_default();
        let title = match key.split_at_checked(1) {
            Some((first, rest)) => first.to_uppercase() + rest,
            None => "Document".to_owned(),
        };
        if list_row(
            ui,
            rect.cut_top(30.0, 2.0),
            None,
            &title,
            "",
            section == open,
        )
        .clicked()
        {
            ui.data_mut(|data| data.insert_temp(id, section));
        }
    }
    open
}

/// Knobs that nobody has turned follow the base, which a repair may have changed under them.
fn set_base(session: &mut Session, document: Document) {
    session.edit_pad(|pad| {
        let Some(sound) = &mut pad.sound else { return };
        let (before, after) = (sound.source.untouched_knobs(), knobs::imported(&document));
        for index in 0..knobs::KNOBS.len() {
            if sound.knobs[index] == before[index] {
                sound.knobs[index] = after[index];
            }
        }
        sound.source = Source::Physical(Box::new(document));
    });
}

/// The fields of a section that are not numbers.
fn switches(ui: &mut Ui, section: &str, document: &mut Document) {
    match section {
        "batter" => head_switches(ui, &mut document.batter),
        "resonant" => {
            switch(
                ui,
                "Resonant head is on the drum",
                &mut document.resonant.enabled,
            );
            head_switches(ui, &mut document.resonant);
        }
        "strike" => {
            let (row, model) = (next_row(ui, ROW + 2.0), &mut document.strike.contact.model);
            let models = [
                (ContactModel::Prescribed, "Prescribed contact"),
                (ContactModel::Hertzian, "Hertzian contact"),
            ];
            *model = segments(ui, row, *model, &models).unwrap_or(*model);
        }
        "nonlinearity" => {
            let nonlinearity = &mut document.nonlinearity;
            switch(ui, "Hard hits stretch the heads", &mut nonlinearity.enabled);
            let coupling = &mut nonlinearity.coupling;
            let was_absent = *coupling == Coupling::default();
            switch(ui, "Modes exchange energy", &mut coupling.enabled);
            if was_absent && coupling.enabled {
                *coupling = Document::default().nonlinearity.coupling;
            }
        }
        _ => {}
    }
}

fn head_switches(ui: &mut Ui, head: &mut Head) {
    switch(
        ui,
        "Only modes that the air can reach",
        &mut head.axisymmetric_only,
    );
    let fixes = &mut head.mode_decay_corrections;
    let [add, remove] = next_row(ui, ROW).columns(4.0);
    let help = "A decay fix adds to, or takes from, the decay rate of one mode.";
    if Button::new("Add a decay fix").help(help).clicked(ui, add) {
        let is_free = |order: &i64| {
            fixes
                .iter()
                .all(|fix| (fix.azimuthal_order, fix.radial_order) != (*order, 1))
        };
        let azimuthal_order = (0..).find(is_free).unwrap_or_default();
        fixes.push(DecayCorrection {
            azimuthal_order,
            radial_order: 1,
            decay_rate_per_second: 0.0,
        });
    }
    if Button::new("Remove the last fix")
        .enabled(!fixes.is_empty())
        .clicked(ui, remove)
    {
        fixes.pop();
    }
}

fn switch(ui: &mut Ui, name: &str, on: &mut bool) {
    let mut row = next_row(ui, ROW);
    let button = Button::new(name).caption(if *on { "On" } else { "Off" });
    *on ^= button
        .switch(*on, AMBER)
        .clicked(ui, row.cut_right(52.0, GAP));
    row.cut_left(8.0, 0.0);
    text(ui, row, Align::Min, name, theme::regular(11.5), DIM);
}
