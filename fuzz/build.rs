//! Generates bindings from the C header, so that `c_abi` calls the library as a C program does.

use std::path::PathBuf;
use std::{env, error::Error, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo:rerun-if-env-changed=AMENT_PREFIX_PATH");
    let prefixes = env::var_os("AMENT_PREFIX_PATH").ok_or("source ROS 2, or run scripts/fuzz")?;
    let include_flags = env::split_paths(&prefixes)
        .filter_map(|prefix| fs::read_dir(prefix.join("include")).ok())
        .flatten()
        .flatten()
        .map(|package| format!("-idirafter{}", package.path().display()));
    let bindings = bindgen::builder()
        .header("../include/rmw_dds_common_rs.h")
        .clang_args(include_flags)
        .allowlist_item("(rdc|RDC|rmw|RMW|rcutils)_.*")
        .prepend_enum_name(false)
        .default_macro_constant_type(bindgen::MacroTypeVariation::Signed)
        .derive_default(true)
        .generate_comments(false)
        .rust_target(env!("CARGO_PKG_RUST_VERSION").parse()?)
        .formatter(bindgen::Formatter::None)
        .parse_callbacks(Box::new(bindgen::CargoCallbacks::new()))
        .generate()?;
    if bindings.to_string().contains("RDC_SINCE_JAZZY") {
        println!("cargo:rustc-cfg=since_jazzy");
    }
    Ok(bindings.write_to_file(PathBuf::from(env::var("OUT_DIR")?).join("rdc.rs"))?)
}
