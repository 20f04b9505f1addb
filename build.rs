//! With the `ffi` feature, generates bindings from the ROS 2 headers in `AMENT_PREFIX_PATH`.

fn main() {
    println!("cargo:rerun-if-changed=build.rs");
    #[cfg(feature = "ffi")]
    if let Err(message) = ros::generate_bindings() {
        eprintln!("error: {message}");
        std::process::exit(1);
    }
}

#[cfg(feature = "ffi")]
mod ros {
    use std::env;
    use std::error::Error;
    use std::path::PathBuf;

    /// The packages whose headers `src/ffi/sys.hpp` includes, and whether every distro has them.
    const HEADER_PACKAGES: [(&str, bool); 8] = [
        ("rmw", true),
        ("rcutils", true),
        ("rosidl_runtime_c", true),
        ("rosidl_runtime_cpp", true),
        ("rosidl_typesupport_interface", true),
        ("rosidl_typesupport_introspection_c", true),
        ("rosidl_typesupport_introspection_cpp", true),
        ("rosidl_dynamic_typesupport", false),
    ];

    pub fn generate_bindings() -> Result<(), Box<dyn Error>> {
        println!("cargo:rerun-if-env-changed=AMENT_PREFIX_PATH");
        let prefixes = env::var_os("AMENT_PREFIX_PATH").unwrap_or_default();
        let mut builder = bindgen::builder().clang_args(["-std=c++17", "-Iinclude"]);
        for (package, is_required) in HEADER_PACKAGES {
            let get_include_directory = |prefix: &PathBuf| prefix.join("include").join(package);
            match env::split_paths(&prefixes)
                .find(|prefix| prefix.is_absolute() && get_include_directory(prefix).is_dir())
            {
                Some(prefix) => {
                    builder = builder
                        .clang_arg(format!("-I{}", get_include_directory(&prefix).display()));
                    println!("cargo:rustc-link-search=native={}", prefix.join("lib").display());
                }
                None if is_required => Err(format!(
                    "the C library needs ROS 2, but no prefix in AMENT_PREFIX_PATH has the \
                     headers of {package}. Source your ROS 2 installation, or run scripts/build, \
                     which installs one."
                ))?,
                None => {}
            }
        }
        let bindings = builder
            .header("src/ffi/sys.hpp")
            .allowlist_item("(rmw|RMW|rcutils|RDC)_.*")
            .allowlist_type("rosidl_(message|service)_type_support_t|rosidl_type_hash_t")
            .allowlist_type("rosidl_typesupport_introspection_c.*(Message|Service)Members")
            // Constants, not Rust enums: C may pass any value.
            .prepend_enum_name(false)
            .default_macro_constant_type(bindgen::MacroTypeVariation::Signed)
            .derive_default(true)
            .generate_comments(false)
            .rust_target(env!("CARGO_PKG_RUST_VERSION").parse()?)
            .formatter(bindgen::Formatter::None)
            .parse_callbacks(Box::new(bindgen::CargoCallbacks::new()))
            .generate()?
            .to_string();
        for cfg_name in ["since_jazzy", "since_lyrical"] {
            if bindings.contains(&format!("RDC_{}", cfg_name.to_uppercase())) {
                println!("cargo:rustc-cfg={cfg_name}");
            }
        }
        println!("cargo:rustc-link-lib=dylib=rmw");
        println!("cargo:rustc-link-lib=dylib=rcutils");
        Ok(std::fs::write(PathBuf::from(env::var("OUT_DIR")?).join("ros.rs"), bindings)?)
    }
}
