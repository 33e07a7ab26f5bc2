//! Which option would settle an error. The library names the cause, and knows no options.

use isofront::Error;

pub fn for_error(error: &Error) -> Option<&'static str> {
    Some(match error.cause() {
        Error::OnUnknown(_) => "add --unknown free to allow those",
        Error::NotWhole(_) => "add --world if it is a map coordinate",
        Error::NoGeoreference => "leave out --world, and give points in pixels",
        Error::UnclearUnit(_) => "put its .prj beside it, or give the size of a cell with --cell",
        Error::UnclearColumn(_) => {
            "name the columns to use, as in --columns from,to,minutes or --columns from,to"
        }
        Error::UnlikePages(_) | Error::SeveralPages(_) => "pick one page with --page",
        Error::NoEndsInVolume(_) => "give --from and --to as x,y,z, or pick one page with --page",
        Error::OutOfMemory { .. } => "crop the input or scale it down",
        Error::NoReference => "give it with --reference, or try --case gradient",
        Error::TooLarge { what: "frames", .. } => "lower --duration or --fps",
        Error::NotOnGlobe => {
            "put its .prj beside it, or use its own coordinates, with --world and CSV"
        }
        Error::NotOnePage(_) => {
            "leave out the options that need a flat grid, or pick a page with --page"
        }
        Error::OnWall(_) => "choose a point on free ground, clearly to one side of the wall",
        Error::Outside { .. } => "a point is x,y: column and row, counted from 0 at the top left",
        Error::NoSource => {
            "say what is ink with --ink or, unless it is --signed, give --from or --sources"
        }
        Error::UnknownNode(_) => "names must match the file's, letter case included",
        Error::NotSymmetric(..) => "add --directed if the edges are one-way",
        Error::NoHeightScale => {
            "give --z-scale, the height of one step of grey, and --cell, the size of a pixel"
        }
        Error::TooLarge { what: "nodes", .. } => "ask for the rows of a few nodes with --only",
        Error::TooLarge { what: "pixels", .. } => "crop it or scale it down",
        _ => return None,
    })
}
