//! A whole picture with its answer, for tests and for fitting the score.

use glam::Vec2;
use image::RgbImage;

use crate::camera;
use crate::chance::Chance;
use crate::geometry::subdivided;
use crate::label::Label;
use crate::scene::{Recipe, Scene};
use crate::shapes::Lattice;

pub struct Puzzle {
    pub picture: RgbImage,
    /// With several mazes, that of the first.
    pub label: Label,
    /// Whether each pixel is wall, row by row.
    pub walls: Vec<bool>,
}

impl Puzzle {
    /// Of any kind.
    pub fn random(seed: u64) -> Self {
        let chance = &mut Chance::new(seed);
        let cells = chance.size(5.0, 32.0);
        let recipe = Recipe::random(cells, chance);
        Self::new(recipe, chance.size(260.0, 900.0).max(9.0 * cells) / cells, chance)
    }

    /// With corridors `pitch` pixels apart.
    pub fn new(recipe: Recipe, pitch: f32, chance: &mut Chance) -> Self {
        let scene = Scene::new(recipe, chance);
        let lens = scene.lens.framing(scene.area, pitch);
        let place =
            |at: Vec2| (lens.project(at) - 0.5).clamp(Vec2::ZERO, lens.view().max - 1.0).to_array();
        let mut label = Label { kind: Some("none".into()), ..Label::default() };
        if let Some(answer) = scene.answers.first() {
            let kinds = [(recipe.mazes > 1, "several"), (recipe.bridges > 0.0, "weave")];
            let [start, end] = answer.ends;
            // A taut path strays further from the middle of cells that are large or uneven.
            let is_even =
                matches!(recipe.lattice, Lattice::Squares | Lattice::Hexagons | Lattice::Triangles);
            label = Label {
                kind: kinds.into_iter().find(|kind| kind.0).map(|kind| kind.1.into()),
                ends: format!("{:?}+{:?}", start.kind, end.kind).to_lowercase(),
                start: place(start.at),
                end: place(end.at),
                ordered: answer.is_ordered,
                corridor: pitch * if is_even { recipe.walls.corridor().max(0.6) } else { 1.2 },
                slack: 1.5 * start.radius * pitch,
                goal_radius: 1.5 * end.radius * pitch,
                unique: recipe.loops == 0.0 && recipe.halls == 0.0,
                route: subdivided(&answer.route, 0.5).into_iter().map(place).collect(),
                ..label
            };
        }
        let walls = scene
            .truth
            .draw(&lens, None, true)
            .pixels()
            .iter()
            .map(|truth| truth.green() > 127)
            .collect();
        Self { picture: camera::shoot(&scene, &lens, chance), label, walls }
    }
}
