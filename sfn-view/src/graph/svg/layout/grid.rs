//! Boxes, labels and lines as upright items in rows, joined by steps from one row to the next.
//!
//! Boxes stand in the even rows. A label stands in the odd row next to the box that its link leaves.

use std::ops::Range;

use super::rank::Ranks;
use super::{Link, Rect};

/// Indexes what an item or a step has at each of its ends.
pub(super) const TOP: usize = 0;
pub(super) const BOTTOM: usize = 1;

/// The room on each side of a box.
const BOX_MARGIN: f64 = 14.0;
/// The room on each side of a line or a label.
const LINE_MARGIN: f64 = 9.0;

pub(super) struct Grid {
    /// The boxes, and then the parts of the links.
    pub(super) items: Vec<Item>,
    /// The items of each link, from the top down.
    pub(super) links: Vec<Range<usize>>,
    /// For each row, the items that have their top there, and those that have their bottom.
    pub(super) rows: Vec<[Vec<usize>; 2]>,
    /// For each row, the steps to the next.
    pub(super) steps: Vec<Vec<Step>>,
}

pub(super) struct Item {
    pub(super) rows: [usize; 2],
    pub(super) width: f64,
    pub(super) margin: f64,
    pub(super) role: Role,
    /// The items that steps join to each end.
    pub(super) joined: [Vec<usize>; 2],
}

/// What a link is for, in the order in which those of one box are best set from left to right.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Loop,
    /// It starts the longest flow from its box.
    Main,
    Side,
    Catch,
}

pub(super) struct Step {
    pub(super) items: [usize; 2],
    pub(super) claim: Claim,
}

/// How much it matters that a step is upright, with the weightiest reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Claim {
    /// It joins a label to the rest of its link.
    is_inner: bool,
    /// It is no part of a catcher or a loop.
    is_onward: bool,
    /// No error need come before it.
    is_usual: bool,
    /// The length of the longest flow that takes its link.
    flow: usize,
}

impl Grid {
    pub(super) fn new(boxes: &[Rect], links: &[Link]) -> Self {
        let ranks = Ranks::new(boxes.len(), links);
        let rows = 2 * ranks.of.iter().max().unwrap_or(&0) + 1;
        let mut grid = Grid {
            items: Vec::new(),
            links: Vec::new(),
            rows: vec![Default::default(); rows],
            steps: Vec::from_iter((0..rows).map(|_| Vec::new())),
        };
        for (rect, rank) in boxes.iter().zip(&ranks.of) {
            grid.add_item([2 * rank; 2], rect.width, BOX_MARGIN, Role::Main);
        }
        for link in links {
            grid.add_link(link, &ranks);
        }
        grid
    }

    fn add_link(&mut self, link: &Link, ranks: &Ranks) {
        let is_loop = ranks.of[link.from] > ranks.of[link.to];
        let (upper, lower) = match is_loop {
            true => (link.to, link.from),
            false => (link.from, link.to),
        };
        let role = if link.is_catch {
            Role::Catch
        } else if is_loop {
            Role::Loop
        } else if ranks.ahead[upper] == ranks.ahead[lower] + 1 {
            Role::Main
        } else {
            Role::Side
        };
        let (top, bottom) = (2 * ranks.of[upper] + 1, 2 * ranks.of[lower] - 1);
        let label = link.label.width;
        let parts: &[_] = if top == bottom || label == 0.0 {
            &[([top, bottom], label)]
        } else if is_loop {
            &[([top, bottom - 1], 0.0), ([bottom, bottom], label)]
        } else {
            &[([top, top], label), ([top + 1, bottom], 0.0)]
        };
        let first = self.items.len();
        for &(rows, width) in parts {
            self.add_item(rows, width, LINE_MARGIN, role);
        }
        let own = first..self.items.len();

        let mut above = upper;
        for below in own.clone().chain([lower]) {
            self.items[above].joined[BOTTOM].push(below);
            self.items[below].joined[TOP].push(above);
            self.steps[self.items[above].rows[BOTTOM]].push(Step {
                items: [above, below],
                claim: Claim {
                    is_inner: above != upper && below != lower,
                    is_onward: !is_loop && !link.is_catch,
                    is_usual: ranks.is_usual[upper],
                    flow: ranks.of[upper] + ranks.ahead[lower],
                },
            });
            above = below;
        }
        self.links.push(own);
    }

    fn add_item(&mut self, rows: [usize; 2], width: f64, margin: f64, role: Role) {
        for end in [TOP, BOTTOM] {
            self.rows[rows[end]][end].push(self.items.len());
        }
        self.items.push(Item {
            rows,
            width,
            margin,
            role,
            joined: Default::default(),
        });
    }
}
