module OrbitsAbsentExt end
