fn main() {
    // `sqlx::migrate!` embeds the folder, and cannot itself notice a new file in it.
    println!("cargo:rerun-if-changed=../migrations");
}
