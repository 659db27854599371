use slint_build::{CompilerConfiguration, DefaultTranslationContext};

fn main() -> Result<(), slint_build::CompileError> {
    let config = CompilerConfiguration::new()
        .with_library_paths([("lucide".into(), lucide_slint::lib().into())].into())
        .with_bundled_translations("lang")
        .with_default_translation_context(DefaultTranslationContext::None)
        // Tests find elements by their accessible labels, which needs this.
        .with_debug_info(true);
    println!("cargo:rerun-if-changed=lang");
    slint_build::compile_with_config("window.slint", config)
}
