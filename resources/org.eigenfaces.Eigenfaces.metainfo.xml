<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.eigenfaces.Eigenfaces</id>
  <name>Eigenfaces</name>
  <summary>See how eigenfaces work, and recognise people with them</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <developer_name>The Eigenfaces project</developer_name>
  <description>
    <p>
      Open a folder of face photos, browse its eigenfaces, and drag a slider to watch a face being rebuilt from more
      and more of them. Edit, morph, compress and repair faces to get a feel for principal component analysis.
    </p>
    <p>
      Drop in a photo to identify it, or recognise people live on a webcam. A stranger is called unknown. Everything
      happens on your own machine, and your photos are never changed.
    </p>
  </description>
  <launchable type="desktop-id">org.eigenfaces.Eigenfaces.desktop</launchable>
  <provides>
    <binary>eigenfaces</binary>
    <binary>eigenfaces-cli</binary>
    <mediatype>application/x-eigenfaces-library</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="1.1.0" date="2027-01-08"/>
    <release version="1.0.0" date="2027-01-03"/>
  </releases>
</component>
