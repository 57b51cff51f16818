//! A drum seen from the player's seat, with its head bent and coloured by its motion.

use std::f32::consts::{PI, TAU};

use egui::{Color32, Mesh, Pos2, Rect, Shape, Stroke, Ui, Vec2, pos2, vec2};

use crate::head_motion::{HeadMotion, Outline};
use crate::theme::{TEXT, WELL};

/// A circle on the head is this much flatter on the screen.
const FORESHORTENING: f32 = 0.6;

/// The shell is drawn shallower than it is, to leave the room to the head. These are radii on the
/// screen: for each diameter of depth, and at most.
const DEPTH_SCALE: f32 = 0.72;
const DEEPEST: f32 = 0.85;

/// How far a height of 1 lifts the head, in radii.
const LIFT: f32 = 0.2;

/// Lugs, hoops and the head's own swing reach this far beyond the rim, in radii.
const MARGIN: f32 = 0.09;

const FILM: Color32 = Color32::from_rgb(46, 49, 58);
/// The colour of the parts that swing up. Those that swing down have the pad's.
const CREST: Color32 = Color32::from_rgb(96, 170, 255);
const SHELL: Color32 = Color32::from_rgb(150, 74, 28);
const CHROME: Color32 = Color32::from_rgb(214, 219, 229);

/// Points on a half circle.
const ARC_STEPS: usize = 48;

pub struct HeadPicture {
    centre: Pos2,
    radius: f32,
    /// In points. A bare membrane has none.
    shell_depth: f32,
}

impl HeadPicture {
    /// Fits a drum into `rect`, given its depth over its diameter if it has a shell.
    pub fn new(rect: Rect, depth_ratio: Option<f32>) -> Self {
        let depth = depth_ratio.map_or(0.0, |ratio| (DEPTH_SCALE * ratio).min(DEEPEST));
        let size = vec2(2.0, 2.0 * FORESHORTENING + depth) + Vec2::splat(2.0 * MARGIN);
        let radius = (rect.size() / size).min_elem();
        Self {
            centre: rect.center() - vec2(0.0, radius * depth / 2.0),
            radius,
            shell_depth: radius * depth,
        }
    }

    pub fn on_screen(&self, place: Vec2, height: f32) -> Pos2 {
        self.centre + self.radius * vec2(place.x, -FORESHORTENING * place.y - LIFT * height)
    }

    /// The inverse of [`Self::on_screen`], for a head at rest.
    pub fn on_head(&self, on_screen: Pos2) -> Vec2 {
        (on_screen - self.centre) / self.radius / vec2(1.0, -FORESHORTENING)
    }

    pub fn paint(&self, ui: &Ui, motion: &HeadMotion, heights: &[f32], colour: Color32) {
        match motion.outline {
            Outline::Round => {
                self.paint_shell(ui);
                self.paint_film(ui, motion, heights, colour, 3);
                self.paint_hoop(ui, 0.0, TAU);
            }
            Outline::Oblong => {
                let corners = [motion.points.first(), motion.points.last()];
                let corners =
                    corners.map(|corner| self.on_screen(*corner.unwrap_or(&Vec2::ZERO), 0.0));
                let frame = Rect::from_points(&corners).expand(5.0);
                let side = frame.translate(vec2(0.0, 12.0));
                ui.painter()
                    .rect_filled(side, 5.0, CHROME.lerp_to_gamma(WELL, 0.8));
                ui.painter()
                    .rect_filled(frame, 5.0, CHROME.lerp_to_gamma(WELL, 0.45));
                ui.painter().rect_filled(frame.shrink(5.0), 0.0, FILM);
                self.paint_film(ui, motion, heights, colour, 2);
            }
        }
    }

    /// The head, with a thread along every second row and along every `column_step` columns.
    fn paint_film(
        &self,
        ui: &Ui,
        motion: &HeadMotion,
        heights: &[f32],
        colour: Color32,
        column_step: usize,
    ) {
        let mut film = Mesh::default();
        for (&place, &height) in motion.points.iter().zip(heights) {
            let height = height.tanh();
            let towards = if height < 0.0 { colour } else { CREST };
            let tint = FILM.lerp_to_gamma(towards, (1.5 * height.abs()).min(1.0));
            film.colored_vertex(self.on_screen(place, height), tint);
        }
        let columns = motion.columns;
        for corner in (columns..film.vertices.len()).filter(|corner| corner % columns != 0) {
            let [near, far] = [corner, corner - columns].map(|corner| corner as u32);
            film.add_triangle(far - 1, far, near);
            film.add_triangle(far - 1, near, near - 1);
        }
        let points = Vec::from_iter(film.vertices.iter().map(|vertex| vertex.pos));
        let (painter, thread) = (ui.painter(), Stroke::new(1.0, TEXT.gamma_multiply(0.1)));
        painter.add(film);
        for row in points.chunks(columns).step_by(2).skip(1) {
            painter.line(row.to_vec(), thread);
        }
        for column in (1..columns).step_by(column_step) {
            let along = points[column..].iter().step_by(columns);
            painter.line(along.copied().collect(), thread);
        }
    }

    /// A point on the rim, this far down the shell. Angles from 0 to π face the player.
    fn on_rim(&self, angle_rad: f32, reach: f32, down: f32) -> Pos2 {
        self.on_screen(Vec2::angled(-angle_rad) * reach, 0.0) + vec2(0.0, down)
    }

    fn paint_shell(&self, ui: &Ui) {
        const LUGS: usize = 4;
        let painter = ui.painter();
        let floor = self.centre + vec2(0.0, self.shell_depth + 0.08 * self.radius);
        let shadow = self.radius * vec2(1.06, FORESHORTENING);
        painter.add(Shape::ellipse_filled(
            floor,
            shadow,
            Color32::from_black_alpha(140),
        ));
        self.paint_band(ui, [0.0, self.shell_depth], 1.0, SHELL);
        self.paint_hoop(ui, self.shell_depth, PI);
        let (width, length) = (
            0.05 * self.radius,
            (0.24 * self.shell_depth).min(0.2 * self.radius),
        );
        for lug in 0..LUGS {
            let angle_rad = PI * (lug as f32 + 0.5) / LUGS as f32;
            let metal = lit(CHROME, angle_rad);
            let [top, bottom] =
                [0.0, self.shell_depth].map(|down| self.on_rim(angle_rad, 1.03, down));
            painter.line_segment([top, bottom], (1.5, metal.lerp_to_gamma(WELL, 0.3)));
            let middle = pos2(top.x, top.lerp(bottom, 0.56).y);
            let body = Rect::from_center_size(middle, vec2(width, 2.0 * length));
            painter.rect_filled(
                body.expand(1.0).translate(vec2(1.0, 1.5)),
                width,
                WELL.gamma_multiply(0.6),
            );
            painter.rect_filled(body, width, metal);
        }
    }

    /// A hoop this far down the shell, of which `seen_rad` is in sight.
    fn paint_hoop(&self, ui: &Ui, down: f32, seen_rad: f32) {
        const REACH: f32 = 1.02;
        let height = 0.06 * self.radius;
        self.paint_band(
            ui,
            [down, down + height],
            REACH,
            CHROME.lerp_to_gamma(WELL, 0.25),
        );
        let edge = |down, seen_rad: f32| {
            let angles =
                (0..=2 * ARC_STEPS).map(|step| seen_rad * step as f32 / (2 * ARC_STEPS) as f32);
            Vec::from_iter(angles.map(|angle_rad| self.on_rim(angle_rad, REACH - 0.01, down)))
        };
        let rim = match seen_rad > PI {
            true => (0.028 * self.radius, CHROME.lerp_to_gamma(WELL, 0.2)),
            false => (2.0, WELL),
        };
        ui.painter()
            .line(edge(down + height + 1.0, PI), (2.0, WELL));
        ui.painter().line(edge(down, seen_rad), rim);
    }

    /// The near half of a cylinder, between two depths.
    fn paint_band(&self, ui: &Ui, depths: [f32; 2], reach: f32, colour: Color32) {
        let mut band = Mesh::default();
        for step in 0..=ARC_STEPS as u32 {
            let angle_rad = PI * step as f32 / ARC_STEPS as f32;
            for (down, shade) in depths.into_iter().zip([0.0, 0.35]) {
                let tint = lit(colour, angle_rad).lerp_to_gamma(WELL, shade);
                band.colored_vertex(self.on_rim(angle_rad, reach, down), tint);
            }
            if step > 0 {
                band.add_triangle(2 * step - 2, 2 * step - 1, 2 * step);
                band.add_triangle(2 * step - 1, 2 * step, 2 * step + 1);
            }
        }
        ui.painter().add(band);
    }
}

/// A polished surface that faces this way, under a lamp at the player's left.
fn lit(colour: Color32, angle_rad: f32) -> Color32 {
    const LAMP_RAD: f32 = 1.95;
    let facing = (angle_rad - LAMP_RAD).cos().max(0.0);
    let diffuse = WELL.lerp_to_gamma(colour, 0.3 + 0.7 * facing * facing);
    diffuse.lerp_to_gamma(TEXT, 0.16 * facing.powi(60))
}
