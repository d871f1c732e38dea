"""D-Bus: the engine's interface, its client, and the system services that it consults."""
