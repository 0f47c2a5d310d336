//! The graph as a finished picture.

mod layout;
mod measure;
mod plan;
mod route;
mod scene;

use askama::Template;

use super::Flow;
use scene::Scene;

const MARGIN: f64 = 24.0;

#[derive(Template)]
#[template(path = "graph.svg")]
struct Picture<'g> {
    scene: Scene<'g>,
}

pub(super) fn draw(root: &Flow) -> String {
    let scene = Scene::new(root);
    Picture { scene }.to_string()
}
