//! Laying out by cutting rectangles. The window has one size, in points, at every zoom.

use egui::{Rect, Ui, UiBuilder, vec2};

/// Between cards, and around the window.
pub const GAP: f32 = 8.0;
/// Inside a card.
pub const PADDING: f32 = 10.0;
/// The height of a button or a field.
pub const ROW: f32 = 26.0;

/// Each `cut` takes a strip off one side and returns it. It leaves `gap` between strip and rest.
pub trait Cut {
    fn cut_top(&mut self, height: f32, gap: f32) -> Rect;
    fn cut_bottom(&mut self, height: f32, gap: f32) -> Rect;
    fn cut_left(&mut self, width: f32, gap: f32) -> Rect;
    fn cut_right(&mut self, width: f32, gap: f32) -> Rect;
    /// Equal cells, row after row, each on whole points.
    fn grid(self, columns: usize, rows: usize, gap: f32) -> impl Iterator<Item = Rect>;
    /// Equal cells, side by side.
    fn columns<const N: usize>(self, gap: f32) -> [Rect; N];
    /// A strip of this height across the middle.
    fn middle(self, height: f32) -> Rect;
}

impl Cut for Rect {
    fn cut_top(&mut self, height: f32, gap: f32) -> Rect {
        let strip = self.with_max_y(self.top() + height);
        self.min.y += height + gap;
        strip
    }

    fn cut_bottom(&mut self, height: f32, gap: f32) -> Rect {
        let strip = self.with_min_y(self.bottom() - height);
        self.max.y -= height + gap;
        strip
    }

    fn cut_left(&mut self, width: f32, gap: f32) -> Rect {
        let strip = self.with_max_x(self.left() + width);
        self.min.x += width + gap;
        strip
    }

    fn cut_right(&mut self, width: f32, gap: f32) -> Rect {
        let strip = self.with_min_x(self.right() - width);
        self.max.x -= width + gap;
        strip
    }

    fn grid(self, columns: usize, rows: usize, gap: f32) -> impl Iterator<Item = Rect> {
        let pitch = (self.size() + vec2(gap, gap)) / vec2(columns as f32, rows as f32);
        (0..columns * rows).map(move |cell| {
            let min = self.min + pitch * vec2((cell % columns) as f32, (cell / columns) as f32);
            Rect::from_min_max(min.round(), (min + pitch - vec2(gap, gap)).round())
        })
    }

    fn columns<const N: usize>(self, gap: f32) -> [Rect; N] {
        let mut cells = self.grid(N, 1, gap);
        std::array::from_fn(|_| cells.next().unwrap_or(self))
    }

    fn middle(self, height: f32) -> Rect {
        Rect::from_center_size(self.center(), vec2(self.width(), height))
    }
}

/// A column that scrolls inside `rect` when what is put into it, with [`next_row`], is too tall.
pub fn scrolling(ui: &mut Ui, rect: Rect, name: &str, contents: impl FnOnce(&mut Ui)) {
    let mut inside = ui.new_child(UiBuilder::new().max_rect(rect).id_salt(name));
    egui::ScrollArea::vertical()
        .auto_shrink(false)
        .show(&mut inside, contents);
}

/// The next strip of a scrolling column or a menu.
pub fn next_row(ui: &mut Ui, height: f32) -> Rect {
    ui.allocate_space(vec2(ui.available_width(), height)).1
}

/// Makes room for many strips in a scrolling column, and returns those in view with their numbers.
/// A strip beyond each edge comes too, for the keyboard to move on to.
pub fn rows_in_view(
    ui: &mut Ui,
    count: usize,
    height: f32,
) -> impl Iterator<Item = (usize, Rect)> + use<> {
    let gap = ui.spacing().item_spacing.y;
    let pitch = height + gap;
    let all = next_row(ui, (count as f32 * pitch - gap).max(0.0));
    let view = ui.clip_rect().expand(pitch);
    let [first, last] = [view.top(), view.bottom()].map(|y| ((y - all.top()) / pitch) as usize);
    let top_row = all.with_max_y(all.top() + height);
    (first..count.min(last + 1))
        .map(move |row| (row, top_row.translate(vec2(0.0, row as f32 * pitch))))
}
