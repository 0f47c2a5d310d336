//! Turns the points of edges into curves that touch no box and no other edge's label.
//!
//! Boxes and labels stand in rows. An edge runs straight through each row, in the lane that the
//! layout left free for it, and bends only in the gaps between rows.

use std::collections::HashMap;

use super::layout::{Link, Rect};

/// The least distance between the ends of edges on one side of a box, where there is room.
const PORT_SPACING: f64 = 16.0;
/// How far from a box's corners the edges stay.
const CORNER: f64 = 24.0;
/// The room between a line's end and its box, which the arrowhead fills.
const ARROW: f64 = 6.0;
/// The straight part before an arrowhead, which gives it its direction.
const STEM: f64 = 2.0;
/// The height of a gap in which no edge bends.
const GAP: f64 = 15.0;

/// Sets the rows apart so that each bend has room, and gives each link's line as SVG path data.
pub(super) fn route(boxes: &mut [Rect], links: &mut [Link]) -> Vec<String> {
    let ports = ports(boxes, links);
    let stops = |(link, [from_x, to_x]): (&Link, [f64; 2])| {
        let from = Rect {
            x: from_x,
            ..boxes[link.from]
        };
        let to = Rect {
            x: to_x,
            ..boxes[link.to]
        };
        [&[from], &link.points[..], &[to]].concat()
    };
    let lines = Vec::from_iter(links.iter().zip(ports).map(stops));
    let labels = links.iter().map(|link| &link.label);
    let rows = Rows::new(boxes.iter().chain(labels), &lines);
    let labels = links.iter_mut().map(|link| &mut link.label);
    for rect in boxes.iter_mut().chain(labels) {
        rect.y = rows.of(rect).centre;
    }
    lines.iter().map(|stops| path(stops, &rows)).collect()
}

struct Rows(Vec<Row>);

#[derive(Clone, Default)]
struct Row {
    centre: f64,
    /// How far its tallest box reaches above and below the centre.
    reach: f64,
    /// The farthest that an edge moves sideways between this row and the next.
    bend_below: f64,
    /// The room that bends leave for arrowheads, above the row and below it. All bends in one gap
    /// span the same heights, or neighbours would cross.
    heads: [f64; 2],
}

impl Rows {
    fn new<'r>(rects: impl Iterator<Item = &'r Rect> + Clone, lines: &[Vec<Rect>]) -> Self {
        let count = rects.clone().map(|rect| rect.row + 1).max();
        let mut rows = vec![Row::default(); count.unwrap_or(0)];
        for rect in rects {
            let row = &mut rows[rect.row];
            row.reach = row.reach.max(rect.height / 2.0);
        }
        for [a, b] in lines.iter().flat_map(|stops| stops.array_windows()) {
            let row = &mut rows[a.row.min(b.row)];
            row.bend_below = row.bend_below.max((a.x - b.x).abs());
        }
        for [before, last] in lines.iter().filter_map(|stops| stops.last_chunk::<2>()) {
            if before.x != last.x {
                rows[last.row].heads[usize::from(before.row > last.row)] = ARROW + STEM;
            }
        }
        let mut top = 0.0;
        for row in &mut rows {
            row.centre = top + row.reach;
            top = row.centre + row.reach + GAP + (2.0 * row.bend_below.sqrt()).round();
        }
        Rows(rows)
    }

    fn of(&self, rect: &Rect) -> &Row {
        &self.0[rect.row]
    }

    /// Where a bend starts that leaves the row of `stop` for that of `toward`.
    fn border(&self, stop: &Rect, toward: &Rect) -> f64 {
        let row = self.of(stop);
        if toward.row < stop.row {
            row.centre - row.reach - row.heads[0]
        } else {
            row.centre + row.reach + row.heads[1]
        }
    }
}

fn path(stops: &[Rect], rows: &Rows) -> String {
    let (first, last) = (&stops[0], &stops[stops.len() - 1]);
    let down = if first.row < last.row { 1.0 } else { -1.0 };
    let start = rows.of(first).centre + down * first.height / 2.0;
    let mut path = format!("M{} {start}", first.x);
    for [before, after] in stops.array_windows() {
        if before.x != after.x {
            let (from, to) = (rows.border(before, after), rows.border(after, before));
            let (x, middle) = (after.x, (from + to) / 2.0);
            path += &format!("V{from}C{} {middle} {x} {middle} {x} {to}", before.x);
        }
    }
    let end = rows.of(last).centre - down * (last.height / 2.0 + ARROW);
    path + &format!("V{end}")
}

/// One end of a link, at the top or the bottom of a box.
struct End {
    /// The `x` that the link heads for from there.
    toward: f64,
    link: usize,
    /// 0 where the link leaves, and 1 where it arrives.
    end: usize,
}

/// The `x` at which each link leaves and arrives, in an order that crosses no neighbour.
fn ports(boxes: &[Rect], links: &[Link]) -> Vec<[f64; 2]> {
    let mut sides: HashMap<(usize, bool), Vec<End>> = HashMap::new();
    for (index, link) in links.iter().enumerate() {
        let ends = [
            (link.from, link.points.first(), link.to),
            (link.to, link.points.last(), link.from),
        ];
        for (end, (own, point, other)) in ends.into_iter().enumerate() {
            let toward = point.unwrap_or(&boxes[other]);
            let is_below = toward.row > boxes[own].row;
            let side = sides.entry((own, is_below)).or_default();
            side.push(End {
                toward: toward.x,
                link: index,
                end,
            });
        }
    }
    let mut ports = vec![[0.0; 2]; links.len()];
    for ((own, _), mut side) in sides {
        side.sort_by(|a, b| a.toward.total_cmp(&b.toward));
        let mut places = Vec::from_iter(side.iter().map(|end| end.toward));
        spread(&mut places, &boxes[own]);
        for (x, End { link, end, .. }) in places.into_iter().zip(side) {
            ports[link][end] = x.round();
        }
    }
    ports
}

/// Moves ascending `places` onto a side of `rect`, and apart.
fn spread(places: &mut [f64], rect: &Rect) {
    let room = (rect.width / 2.0 - CORNER).max(rect.width / 8.0);
    let spacing = PORT_SPACING.min(2.0 * room / (places.len() - 1) as f64);
    let mut least = rect.x - room;
    for x in places.iter_mut() {
        *x = x.max(least);
        least = *x + spacing;
    }
    let mut most = rect.x + room;
    for x in places.iter_mut().rev() {
        *x = x.min(most);
        most = *x - spacing;
    }
}
