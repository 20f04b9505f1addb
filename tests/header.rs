//! The committed C header equals the output of cbindgen for `src/ffi`.

use std::path::Path;

#[test]
fn committed_c_header_matches_cbindgen_output() {
    let crate_root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(crate_root.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config);
    let mut generated_header = Vec::new();
    builder
        .with_src(crate_root.join("src/ffi/mod.rs"))
        .generate()
        .unwrap()
        .write(&mut generated_header);

    let header_path = crate_root.join("include/rmw_dds_common_rs.h");
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(&header_path, &generated_header).unwrap();
    }
    let is_up_to_date = std::fs::read(header_path).unwrap() == generated_header;
    assert!(is_up_to_date, "run `UPDATE_HEADER=1 cargo test --test header` and commit the header");
}
