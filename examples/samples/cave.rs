//! A volume: winding tunnels through rock, as a TIFF of many pages.

use std::error::Error;
use std::fs::File;

use isofront::{Grid, Shape};
use tiff::encoder::{Compression, DeflateLevel, TiffEncoder, colortype::Gray8};

pub fn save(path: &str) -> Result<(), Box<dyn Error>> {
    let shape = Shape::new(120, 80, 60)?;
    // One side of a gyroid is all one tunnel.
    let greys = Grid::from_fn(shape.stacked(), |pixel| {
        let [x, y, z] = shape.voxel(pixel).map(|at| at as f64 / 9.0);
        if x.sin() * y.cos() + y.sin() * z.cos() + z.sin() * x.cos() > 0.35 { 255u8 } else { 0 }
    });
    let mut tiff = TiffEncoder::new(File::create(path)?)?
        .with_compression(Compression::Deflate(DeflateLevel::Best));
    let size = shape.page();
    for page in greys.values().chunks(size.area()) {
        tiff.write_image::<Gray8>(size.width as u32, size.height as u32, page)?;
    }
    Ok(())
}
