//! What the numbers of a point are.

use isofront::task::Coordinates;

#[derive(clap::Args, Clone)]
pub struct Points {
    /// Points are in the map's own coordinates
    #[arg(long)]
    world: bool,
    /// Points are WGS 84 longitude and latitude, in that order
    #[arg(long, conflicts_with = "world")]
    lonlat: bool,
}

impl Points {
    pub fn coordinates(&self) -> Coordinates {
        match (self.world, self.lonlat) {
            (true, _) => Coordinates::World,
            (_, true) => Coordinates::LonLat,
            _ => Coordinates::Pixels,
        }
    }
}
