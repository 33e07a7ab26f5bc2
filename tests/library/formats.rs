//! Files of every kind that is read, whole and damaged.

use image::{DynamicImage, ImageFormat};
use isofront::{
    Drawing, Grid, InkRule, Map, Mask, Method, Network, Picture, Pixel, Point, Problem, Terrain,
    Unknown,
};
use proptest::prelude::*;

use crate::{Scratch, drawn, seeded, size};

fn ink(path: impl AsRef<std::path::Path>) -> Mask {
    Drawing::of(&Picture::open(path).unwrap(), InkRule::PLAIN).ink().clone()
}

fn encoded(image: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    image.write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// An L that is not its own mirror image, in blocks that JPEG keeps.
fn letter() -> (Mask, DynamicImage) {
    let mask = Mask::from_fn(size(72, 48), |pixel| pixel.x < 16 || pixel.y >= 32 && pixel.x < 40);
    let image = image::GrayImage::from_fn(72, 48, |x, y| {
        [if mask.get((x as usize, y as usize)) { 0 } else { 255 }].into()
    });
    (mask, image.into())
}

#[test]
fn every_picture_format_is_known_by_its_content_and_refused_when_cut() {
    use ImageFormat::*;
    let ((mask, image), scratch) = (letter(), Scratch::new());
    let mut files = [Png, Jpeg, Gif, Bmp, Pnm, Tiff, WebP]
        .map(|format| encoded(&image.to_rgb8().into(), format))
        .to_vec();
    files.extend(
        [image.to_luma16().into(), image.to_rgba16().into()].map(|deep| encoded(&deep, Png)),
    );
    let clear = image::RgbaImage::from_fn(72, 48, |x, y| {
        [0, 0, 0, 255 - image.as_luma8().unwrap()[(x, y)][0]].into()
    });
    files.push(encoded(&clear.into(), Png));
    for file in files {
        assert_eq!(ink(scratch.file("named.txt", &file)), mask);
        assert!(
            Picture::open(scratch.file("cut.png", &file[..file.len() * 2 / 3]))
                .unwrap_err()
                .to_string()
                .contains("cut.png")
        );
    }
}

#[test]
fn one_bit_pngs_are_read_with_either_palette() {
    for (palette, row) in [(None, "#.#####..#"), (Some([255, 255, 255, 0, 0, 90]), ".#.....##.")] {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, 10, 1);
        encoder.set_depth(png::BitDepth::One);
        if let Some(palette) = &palette {
            encoder.set_color(png::ColorType::Indexed);
            encoder.set_palette(&palette[..]);
        }
        encoder.write_header().unwrap().write_image_data(&[0b0100_0001, 0b1011_1111]).unwrap();
        assert_eq!(ink(Scratch::new().file("bits.png", file)), drawn(&[row]));
    }
}

#[test]
fn exif_turns_a_picture_upright() {
    let (mask, image) = letter();
    let jpeg = encoded(&image.rotate270(), ImageFormat::Jpeg);
    let turn_right = b"\xff\xe1\x00\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    assert_eq!(
        ink(Scratch::new().file("side.jpg", [&jpeg[..2], turn_right, &jpeg[2..]].concat())),
        mask
    );
}

#[test]
fn a_map_of_walls_reads_the_same_however_it_was_saved() {
    let scratch = Scratch::new();
    for text in [
        "0,1,0\n0,0,1\n",
        "\u{feff}Level one;;\r\n0;1;0\r\n0;0;1\r\n;;\r\n\r\n",
        "a\tb\tc\n0\t1\t0\n0\t0\t1",
        "0.0e+00 1.0e+00 0.0e+00\n0.0e+00 0.0e+00 1.0e+00\n",
        ",0,1,2\n0,FALSE,TRUE,FALSE\n1,FALSE,FALSE,TRUE\n",
        "type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n.@G\r\nS.T\r\n",
    ] {
        assert_eq!(
            Map::open(scratch.file("map", text)).unwrap().walls(),
            Some(&drawn(&[".#.", "..#"])),
            "{text}"
        );
    }
    assert!(
        Map::open(scratch.file("map", "0,1,0\n0,1\n0,0,0\n"))
            .unwrap_err()
            .to_string()
            .contains("line 2")
    );
}

#[test]
fn a_ros_map_has_unknown_cells_metres_and_a_turned_frame() {
    let scratch = Scratch::new();
    scratch.file("map.pgm", b"P5 3 2 255\n\x00\xcd\xfe\xfe\xfe\x00");
    let open = |more: &str, unknown| {
        let yaml = format!(
            "image: map.pgm\nresolution: 0.5\norigin: [-1, 2, 1.5707963267948966]\noccupied_thresh: 0.65\nfree_thresh: 0.196\n{more}"
        );
        Map::open_with(scratch.file("map.yaml", yaml), unknown).unwrap()
    };
    let map = open("negate: 0", Unknown::Blocked);
    assert_eq!(
        (map.walls(), map.unknown()),
        (Some(&drawn(&["#..", "..#"])), Some(&drawn(&[".#.", "..."])))
    );
    let Point { x, y } = map.georeference().unwrap().to_world(Pixel::new(2, 1).centre());
    assert!((x + 1.25).abs() < 1e-12 && (y - 3.25).abs() < 1e-12 && map.cell().unwrap().dx == 0.5);
    assert!(open("negate: 0", Unknown::Free).unknown().unwrap().is_empty());
    assert_eq!(open("negate: true", Unknown::Blocked).walls(), Some(&drawn(&[".##", "##."])));
    assert_eq!(
        open("negate: 0\nmode: raw", Unknown::Blocked).unknown(),
        Some(&drawn(&[".##", "##."]))
    );
}

#[test]
fn a_saved_field_reads_back() {
    let (field, scratch) = (
        Problem::new(drawn(&["...", "..#"])).source((0, 0)).unwrap().solve(Method::Exact).unwrap(),
        Scratch::new(),
    );
    for (name, per_unit) in [("out.npy", 1.0), ("out.csv", 1.0), ("out.tif", 1.0), ("out.png", 0.5)]
    {
        field.save(scratch.path(name)).unwrap();
        let read = Grid::open_speeds(scratch.path(name)).unwrap();
        assert!(
            field
                .size()
                .pixels()
                .take(5)
                .all(|pixel| (f64::from(read[pixel]) - per_unit * field.get(pixel)).abs() < 1e-4),
            "{name}"
        );
    }
}

#[test]
fn npy_may_be_big_endian_and_stored_by_column() {
    let header = "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }\n";
    let file = [
        b"\x93NUMPY\x01\x00",
        &(header.len() as u16).to_le_bytes()[..],
        header.as_bytes(),
        &[0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 255, 255],
    ]
    .concat();
    assert_eq!(
        Terrain::open(Scratch::new().file("in.npy", file)).unwrap().heights().values(),
        [1.0, 2.0, 3.0, 4.0, 5.0, -1.0]
    );
}

/// Gives a file to every reader, and says whether those that refuse it name it.
fn is_read_or_refused_by_name(path: &std::path::Path) -> bool {
    let mut files = isofront::NetworkFiles::default();
    files.nodes = Some(path.into());
    let errors = [
        Map::open(path).err(),
        Terrain::open(path).err(),
        Network::open(path).err(),
        Network::open_with(&files).err(),
    ];
    errors.iter().flatten().all(|error| error.to_string().contains(&*path.to_string_lossy()))
}

fn corpus() -> Vec<std::path::PathBuf> {
    let mut files: Vec<_> =
        std::fs::read_dir("tests/corpus").unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}

#[test]
fn no_file_of_the_fuzzing_corpus_breaks_a_reader() {
    corpus()
        .iter()
        .for_each(|path| assert!(is_read_or_refused_by_name(path), "{}", path.display()));
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_damaged_file_is_read_or_refused(sample in prop::sample::select(corpus()), damage in prop::collection::vec((any::<usize>(), any::<u8>()), 1..4)) {
        let mut bytes = std::fs::read(sample).unwrap();
        for (place, byte) in damage {
            let place = place % bytes.len();
            bytes[place] = if byte < 128 { byte } else { b"0919-,; \n\"e."[usize::from(byte) % 12] };
        }
        prop_assert!(is_read_or_refused_by_name(&Scratch::new().file("damaged", bytes)));
    }
}
