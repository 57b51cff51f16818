//! Adds a fitted way of playing to a body that has others.

use batterhead_dsp::body::{BANDS, Body, Facet, MOST_PARTIALS, MOST_WAYS, Way, band_of};
use batterhead_dsp::knob::Role;
use batterhead_dsp::model::Model;

use super::write::within;
use crate::signal::level::{power_db, power_of};

/// A way that lies this near to the new one on both Strike and Decay is replaced by it.
const SAME_TRAVEL: f64 = 0.02;

/// The ways share fewer partials than the format allows, which keeps a hi-hat's file small.
const SHARED_PARTIALS: usize = MOST_PARTIALS * 3 / 4;

/// A partial counts for its share of its band, and for this part of the band's level.
const BAND_LEVEL_SHARE: f64 = 0.3;

/// `body` with the way that `fitted` has, which is `louder_db` above it. That lies at `strike`, with
/// the body's own Decay, or else at the body's Strike and its own Decay, as a hi-hat's opening does.
/// Also returns the decibels by which the whole was turned down, to keep clear of full scale.
///
/// `None` if the body has no room for another way.
pub fn join(
    body: &Body,
    fitted: &Body,
    louder_db: f64,
    strike: Option<f64>,
) -> Option<(Body, f64)> {
    let model = Model::Body(body.kind);
    let (decay, place) = (
        model.knob_with(Role::Decay)?,
        model.knob_with(Role::HitRadius),
    );
    let mut new = fitted.ways.first()?.clone();
    let mut knobs = body.knobs();
    match place.zip(strike) {
        Some((place, strike)) => knobs[place] = strike,
        None => knobs[decay] = new.knobs[decay],
    }
    new.knobs = knobs;
    let lowered_db = (2.0 * louder_db.max(0.0)).round() / 2.0;
    raise(&mut new, (2.0 * louder_db).round() / 2.0 - lowered_db);

    let mut ways = body.ways.clone();
    ways.iter_mut().for_each(|way| raise(way, -lowered_db));
    let is_same = |way: &Way| {
        (place.iter().chain([&decay])).all(|&it| (way.knobs[it] - knobs[it]).abs() < SAME_TRAVEL)
    };
    match ways.iter().position(is_same) {
        Some(index) => ways[index] = new,
        None if ways.len() < MOST_WAYS => ways.push(new),
        None => return None,
    }
    let share = SHARED_PARTIALS / ways.len();
    ways.iter_mut().for_each(|way| thin(way, share));
    Some((
        Body {
            kind: body.kind,
            ways,
        },
        lowered_db,
    ))
}

fn raise(way: &mut Way, db: f64) {
    for strength in &mut way.strengths {
        for facet in Facet::LEVELS {
            (strength.curves[facet].iter_mut())
                .for_each(|it| *it = within(*it + db, facet.range()));
        }
    }
}

/// Keeps the `count` partials that are heard most, and gives the others' power to the crowd.
fn thin(way: &mut Way, count: usize) {
    let bands = Vec::from_iter(way.partials_hz.iter().map(|hz| band_of(*hz)));
    let weight_db = |index: usize| {
        let of_strength = way.strengths.iter().map(|strength| {
            let level_db = |facet| {
                strength.curves[facet]
                    .get(bands[index])
                    .copied()
                    .unwrap_or(0.0)
            };
            strength.partials_db[index]
                + BAND_LEVEL_SHARE * level_db(Facet::Ring).max(level_db(Facet::RingBloom))
        });
        of_strength.sum::<f64>()
    };
    let mut order = Vec::from_iter(0..bands.len());
    order.sort_by(|a, b| weight_db(*b).total_cmp(&weight_db(*a)));
    let mut is_kept = vec![false; bands.len()];
    order
        .into_iter()
        .take(count)
        .for_each(|index| is_kept[index] = true);
    let keep = |list: &mut Vec<f64>| {
        let mut kept = is_kept.iter();
        list.retain(|_| kept.next() == Some(&true));
    };
    for strength in &mut way.strengths {
        let [mut kept, mut lost] = [[0.0; BANDS]; 2];
        for (index, db) in strength.partials_db.iter().enumerate() {
            (if is_kept[index] { &mut kept } else { &mut lost })[bands[index]] += power_of(*db);
        }
        if strength.curves[Facet::Crowd].len() == BANDS {
            for (band, db) in strength.curves[Facet::Crowd]
                .iter_mut()
                .enumerate()
                .filter(|(band, _)| lost[*band] > 0.0)
            {
                let crowd = power_of(*db) * (kept[band] + lost[band]) + lost[band];
                *db = within(power_db(crowd / kept[band]).round(), Facet::Crowd.range());
            }
        }
        keep(&mut strength.partials_db);
    }
    [
        &mut way.partials_hz,
        &mut way.partial_t60_seconds,
        &mut way.phases_degrees,
    ]
    .into_iter()
    .for_each(keep);
}
