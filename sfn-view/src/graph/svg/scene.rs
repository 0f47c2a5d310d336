//! Sizes and places everything, from the innermost scope outward.

use askama::Template;

use super::layout::{Rect, place};
use super::measure::{NAME, REASON, SUMMARY};
use super::plan::Plan;
use super::route::route;
use crate::graph::{Edge, Flow, Label, Node};

/// The room around a box's contents.
const PADDING: f64 = 8.0;
/// Where a state's text starts, to the right of its icon.
const TEXT_LEFT: f64 = 40.0;
const MIN_WIDTH: f64 = 140.0;
/// The room around the states of a branch.
const LANE_PADDING: f64 = 14.0;

/// One scope, laid out with its corner at the origin.
#[derive(Template)]
#[template(path = "scene.svg")]
pub(super) struct Scene<'g> {
    pub(super) size: Rect,
    cards: Vec<Card<'g>>,
    arrows: Vec<Arrow<'g>>,
}

struct Card<'g> {
    node: &'g Node,
    rect: Rect,
    /// The height of the part that names the state, above any lanes.
    head: f64,
    lanes: Vec<Lane<'g>>,
}

/// A branch or an item processor, placed within its card.
struct Lane<'g> {
    left: f64,
    width: f64,
    scene: Scene<'g>,
}

struct Arrow<'g> {
    edge: &'g Edge,
    text: Label,
    paths: Vec<String>,
    label: Rect,
}

impl<'g> Scene<'g> {
    pub(super) fn new(flow: &'g Flow) -> Self {
        let mut cards = Vec::from_iter(flow.nodes.iter().map(Card::new));
        let Plan {
            mut boxes,
            mut links,
            lines,
        } = Plan::new(flow, cards.iter().map(|card| card.rect).collect());

        let width = place(&mut boxes, &mut links);
        let paths = route(&mut boxes, &mut links);
        let bottoms = boxes.iter().map(|rect| rect.top() + rect.height);
        let size = Rect::sized(width, bottoms.fold(0.0, f64::max));
        let arrows = flow.edges.iter().zip(lines).map(|(edge, line)| Arrow {
            edge,
            label: line.label(&boxes, &links),
            text: line.text,
            paths: paths[line.links].to_vec(),
        });
        let arrows = arrows.collect();
        for (card, rect) in cards.iter_mut().zip(boxes) {
            card.rect = rect;
        }
        Scene {
            size,
            cards,
            arrows,
        }
    }
}

impl<'g> Card<'g> {
    fn new(node: &'g Node) -> Self {
        let head = NAME.height(&node.name) + SUMMARY.height(&node.summary) + 2.0 * PADDING;
        let text = NAME.width(&node.name).max(SUMMARY.width(&node.summary));
        let mut rect = match node.state_type {
            Some(_) => Rect::sized(MIN_WIDTH.max(TEXT_LEFT + text + PADDING), head),
            None => Rect::sized(52.0, 22.0),
        };

        let scenes = Vec::from_iter(node.inner.iter().map(Scene::new));
        let padded = |scene: &Scene<'_>| scene.size.width + 2.0 * LANE_PADDING;
        let needed = scenes.iter().map(|s| padded(s) + PADDING).sum::<f64>() + PADDING;
        let spare = ((rect.width - needed).max(0.0) / scenes.len() as f64).ceil();
        let mut lanes = Vec::new();
        let mut left = PADDING;
        for scene in scenes {
            let width = padded(&scene) + spare;
            let height = head + scene.size.height + 2.0 * LANE_PADDING + PADDING;
            rect.height = rect.height.max(height);
            lanes.push(Lane { left, width, scene });
            left += width + PADDING;
        }
        rect.width = (rect.width.max(left) / 2.0).ceil() * 2.0;
        Card {
            node,
            rect,
            head,
            lanes,
        }
    }

    fn name_lines(&self) -> Vec<(f64, &str)> {
        NAME.lines(&self.node.name, PADDING)
    }

    fn summary_lines(&self) -> Vec<(f64, &str)> {
        SUMMARY.lines(&self.node.summary, PADDING + NAME.height(&self.node.name))
    }
}

impl Lane<'_> {
    /// Where the lane's scene starts, so that it is centred.
    fn scene_left(&self) -> f64 {
        (self.left + (self.width - self.scene.size.width) / 2.0).round()
    }
}

impl Arrow<'_> {
    fn lines(&self) -> Vec<(f64, &str)> {
        REASON.lines(&self.text, self.label.top() + 3.0)
    }
}
