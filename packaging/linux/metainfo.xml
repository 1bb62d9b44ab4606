<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>$app_id</id>
  <name>Tulkki</name>
  <summary>Translate text and documents privately</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <developer_name>Tulkki contributors</developer_name>
  <description>
    <p>
      Tulkki translates text and documents with OPUS-MT models that run on your own processor.
      A model is downloaded once, and nothing that you translate leaves the computer.
    </p>
    <p>Documents come back in their own format, with the formatting on the matching words.</p>
  </description>
  <launchable type="desktop-id">tulkki.desktop</launchable>
  <provides>
    <binary>tulkki</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="$version" date="$date"/>
  </releases>
</component>
