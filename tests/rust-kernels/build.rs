fn main() -> Result<(), Box<dyn std::error::Error>> {
    Ok(kernel_build::build("device")?)
}
