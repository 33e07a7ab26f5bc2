//! What happens to a drawing on its way into a file: light, focus, noise, dust and compression.

use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};
use glam::{Vec2, Vec3, vec2};
use image::RgbImage;
use image::codecs::jpeg::JpegEncoder;

use crate::chance::Chance;
use crate::lens::Lens;
use crate::paint::WHITE;
use crate::scene::Scene;

/// A patch of shade or glare.
#[derive(Clone, Copy)]
struct Patch {
    centre: Vec2,
    radius: f32,
    softness: f32,
    /// Negative for shade.
    strength: f32,
}

/// The scene as a file would hold it.
pub fn shoot(scene: &Scene, lens: &Lens, chance: &mut Chance) -> RgbImage {
    let is_photo = scene.recipe.is_photo && !scene.recipe.is_plain;
    let is_smooth = is_photo || lens.scale < 5.0 || chance.odds(0.75);
    let drawn = scene.sheet.draw(lens, Some(scene.scheme.paper), is_smooth);
    let colours = drawn.data().chunks(4).flat_map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
    let mut picture =
        RgbImage::from_raw(drawn.width(), drawn.height(), colours).expect("three bytes a pixel");
    if scene.recipe.is_plain {
        return picture;
    }
    if is_photo {
        light(&mut picture, chance);
    }
    if chance.odds(if is_photo { 0.6 } else { 0.1 }) {
        let sigma = chance.size(0.3, 0.35 + 0.045 * lens.scale.min(30.0));
        picture = image::imageops::blur(&picture, sigma);
    }
    if chance.odds(if is_photo { 0.8 } else { 0.05 }) {
        let strength = chance.size(1.5, 12.0);
        for pixel in picture.pixels_mut() {
            let noise = chance.range(-strength, strength);
            pixel.0 = pixel.0.map(|channel| (f32::from(channel) + noise) as u8);
        }
    }
    if chance.odds(0.06) {
        let (width, height) = (picture.width() as usize, picture.height() as usize);
        let speck = image::Rgb([chance.pick(&[0, 0, 0, 255]); 3]);
        for _ in 0..((width * height) as f32 * chance.size(1e-4, 3e-3)) as usize {
            picture.put_pixel(
                chance.count(0, width - 1) as u32,
                chance.count(0, height - 1) as u32,
                speck,
            );
        }
    }
    if chance.odds(if is_photo { 0.6 } else { 0.3 }) {
        let mut file = Vec::new();
        let mut encoder = JpegEncoder::new_with_quality(&mut file, chance.count(30, 92) as u8);
        encoder.encode_image(&picture).expect("a picture that JPEG can hold");
        picture = image::load_from_memory(&file).expect("a file just written").into_rgb8();
    }
    picture
}

fn light(picture: &mut RgbImage, chance: &mut Chance) {
    let size = vec2(picture.width() as f32, picture.height() as f32);
    let tint =
        WHITE.lerp(chance.vivid(), chance.sometimes(0.7, 0.0, 0.3)) * chance.range(0.55, 1.1);
    let (slope, veil) =
        (chance.direction() * chance.range(0.0, 0.6) / size.length(), chance.range(0.0, 0.35));
    let mut patches = Vec::new();
    for _ in 0..chance.count(0, 3) {
        let radius = size.length() * chance.size(0.03, 0.5);
        patches.push(Patch {
            centre: chance.within(Vec2::ZERO, size),
            radius,
            softness: radius * chance.size(0.05, 1.0),
            strength: chance.range(-0.55, 0.5),
        });
    }
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        let at = vec2(x as f32, y as f32);
        let colour = Vec3::from_array(pixel.0.map(f32::from)).lerp(Vec3::splat(255.0), veil);
        let mut colour = colour * tint * (1.0 + slope.dot(at - size / 2.0));
        for patch in &patches {
            let depth =
                ((patch.radius - at.distance(patch.centre)) / patch.softness).clamp(0.0, 1.0);
            let towards = if patch.strength > 0.0 { Vec3::splat(255.0) } else { Vec3::ZERO };
            colour = colour.lerp(towards, depth * patch.strength.abs());
        }
        pixel.0 = colour.to_array().map(|channel| channel as u8);
    }
}

/// The top left `area` of a picture at a new size, with the filter that the reader uses.
pub fn resized(picture: &RgbImage, area: Vec2, [width, height]: [u32; 2]) -> RgbImage {
    let source = ImageRef::new(picture.width(), picture.height(), picture, PixelType::U8x3);
    let mut target = Image::new(width, height, PixelType::U8x3);
    let area = area.min(vec2(picture.width() as f32, picture.height() as f32));
    let options = ResizeOptions::new()
        .resize_alg(ResizeAlg::Convolution(FilterType::CatmullRom))
        .crop(0.0, 0.0, area.x.into(), area.y.into());
    let source = source.expect("three bytes a pixel");
    Resizer::new().resize(&source, &mut target, &options).expect("an area within the picture");
    RgbImage::from_raw(width, height, target.into_vec()).expect("three bytes a pixel")
}
