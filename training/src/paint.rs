//! Colours, gradients and textures.

use std::rc::Rc;

use glam::{Vec2, Vec3, vec3};
use tiny_skia::{ColorU8, Pixmap};

use crate::chance::Chance;
use crate::geometry::Rect;

/// Red, green and blue from 0 to 1.
pub type Colour = Vec3;
pub const BLACK: Colour = Vec3::ZERO;
pub const WHITE: Colour = Vec3::ONE;

#[derive(Clone)]
pub enum Ink {
    /// With its opacity.
    Flat(Colour, f32),
    Gradient([Vec2; 2], Vec<Colour>),
    /// A tile, and the size of one of its pixels on the page.
    Texture(Rc<Pixmap>, f32),
    /// Covers only what has been painted already.
    Atop(Colour),
}

impl From<Colour> for Ink {
    fn from(colour: Colour) -> Self {
        Self::Flat(colour, 1.0)
    }
}

pub fn luma(colour: Colour) -> f32 {
    colour.dot(vec3(0.3, 0.59, 0.11))
}

/// The hue is in turns, from red.
pub fn hsv(hue: f32, saturation: f32, value: f32) -> Colour {
    let ramps = ((hue + vec3(1.0, 2.0 / 3.0, 1.0 / 3.0)).fract_gl() * 6.0 - 3.0).abs() - 1.0;
    WHITE.lerp(ramps.clamp(BLACK, WHITE), saturation) * value
}

impl Chance {
    pub fn colour(&mut self) -> Colour {
        let saturation = self.sometimes(0.8, 0.1, 1.2).min(1.0);
        hsv(self.range(0.0, 1.0), saturation, self.range(0.05, 1.2).min(1.0))
    }

    pub fn vivid(&mut self) -> Colour {
        let hue = self.range(0.0, 1.0);
        self.vivid_near(hue)
    }

    pub fn vivid_near(&mut self, hue: f32) -> Colour {
        let (saturation, value) = (self.range(0.6, 1.3), self.range(0.55, 1.3));
        hsv(hue + self.range(-0.04, 0.04), saturation.min(1.0), value.min(1.0))
    }

    pub fn pale(&mut self) -> Colour {
        hsv(self.range(0.0, 1.0), self.sometimes(0.7, 0.0, 0.3), self.range(0.8, 1.0))
    }

    pub fn dark(&mut self) -> Colour {
        hsv(self.range(0.0, 1.0), self.sometimes(0.5, 0.0, 1.0), self.sometimes(0.7, 0.0, 0.3))
    }

    /// A colour from `choose` that can be told from `ground`.
    pub fn against(&mut self, ground: Colour, choose: fn(&mut Self) -> Colour) -> Colour {
        let shows = |colour: &Colour| {
            (luma(*colour) - luma(ground)).abs() > 0.25 || colour.distance(ground) > 0.55
        };
        let plain = if luma(ground) > 0.5 { BLACK } else { WHITE };
        (0..8).map(|_| choose(self)).find(shows).unwrap_or(plain)
    }

    /// Grain, streaks or blotches between two colours.
    pub fn texture(&mut self, colours: [Colour; 2], grain: f32) -> Ink {
        const SIDE: usize = 48;
        let (streak, blotch) = (self.pick(&[1, 1, 1, 4, 16]), self.range(0.0, 0.7));
        let noise: Vec<_> = (0..SIDE * SIDE).map(|_| self.range(0.0, 1.0)).collect();
        let mut tile = Pixmap::new(SIDE as u32, SIDE as u32).expect("a size above 0");
        for (i, pixel) in tile.pixels_mut().iter_mut().enumerate() {
            let (x, y) = (i % SIDE, i / SIDE);
            let (fine, coarse) =
                (noise[y * SIDE + (x + y * 5) % SIDE / streak], noise[y / 3 * SIDE + x / 3]);
            let colour = colours[0].lerp(colours[1], fine + blotch * (coarse - fine));
            let [r, g, b] = colour.to_array().map(|channel| (255.0 * channel) as u8);
            *pixel = ColorU8::from_rgba(r, g, b, 255).premultiply();
        }
        Ink::Texture(Rc::new(tile), grain)
    }

    /// A gradient across an area, in any direction.
    pub fn gradient(&mut self, area: Rect, colours: Vec<Colour>) -> Ink {
        let reach = self.direction() * area.size() / 2.0;
        Ink::Gradient([area.centre() - reach, area.centre() + reach], colours)
    }
}

/// The colours of one picture.
#[derive(Clone, Copy)]
pub struct Scheme {
    pub paper: Colour,
    pub floor: Colour,
    pub wall: Colour,
}

impl Scheme {
    pub const PLAIN: Self = Self { paper: WHITE, floor: WHITE, wall: BLACK };

    /// Close up, thick walls and their corridors could be either way round. In real pictures such
    /// walls are nearly always the darker, and the model must lean that way too.
    pub fn for_walls(width: f32, chance: &mut Chance) -> Self {
        loop {
            let scheme = Self::random(chance);
            let is_light = luma(scheme.wall) > luma(scheme.floor);
            if !is_light
                || width < 0.24
                || chance.odds(if scheme.paper == scheme.floor { 0.15 } else { 0.5 })
            {
                return scheme;
            }
        }
    }

    fn random(chance: &mut Chance) -> Self {
        type Choose = fn(&mut Chance) -> Colour;
        let (floor, wall) = chance.weighted::<(Choose, Choose)>(&[
            (30.0, (|_| WHITE, Chance::dark)),
            (14.0, (Chance::pale, Chance::dark)),
            (10.0, (|_| WHITE, Chance::colour)),
            (10.0, (Chance::pale, Chance::colour)),
            (12.0, (Chance::dark, Chance::colour)),
            (6.0, (Chance::dark, Chance::pale)),
            (6.0, (Chance::colour, Chance::dark)),
            (12.0, (Chance::colour, Chance::colour)),
        ]);
        let floor = floor(chance);
        let wall = chance.against(floor, wall).lerp(floor, chance.sometimes(0.06, 0.2, 0.6));
        let other = chance.colour();
        let paper = chance.weighted(&[(76.0, floor), (9.0, wall), (7.0, WHITE), (9.0, other)]);
        Self { paper, floor, wall }
    }
}
