#include "core/workflows/album/xmp_sidecar.h"

#include "core/image/decoding.h"

#include <QTransform>
#include <QXmlStreamWriter>

namespace ef {
namespace {

/// From the upright photo's pixels to fractions of the stored size, in which regions are specified.
QRectF mapToStoredPixels(const cv::Rect2f& box, const StoredGeometry& geometry)
{
    // Orientations 5 to 8 are 1 to 4 after a transposition, and those are none, mirrored, both flips, and upside down.
    const bool isTransposed = geometry.orientation > 4;
    const int flipIndex = (geometry.orientation - 1) % 4;
    const QSizeF upright = isTransposed ? geometry.size.transposed() : geometry.size;
    QTransform transform = QTransform::fromScale(1 / upright.width(), 1 / upright.height());
    if (flipIndex == 1 || flipIndex == 2)
        transform *= QTransform(-1, 0, 0, 1, 1, 0);
    if (flipIndex >= 2)
        transform *= QTransform(1, 0, 0, -1, 0, 1);
    if (isTransposed)
        transform *= QTransform(0, 1, 1, 0, 0, 0);
    return transform.mapRect(QRectF(box.x, box.y, box.width, box.height)) & QRectF(0, 0, 1, 1);
}

void writeStructure(QXmlStreamWriter& xml, const QString& name, const std::function<void()>& writeFields)
{
    xml.writeStartElement(name);
    xml.writeAttribute("rdf:parseType", "Resource");
    writeFields();
    xml.writeEndElement();
}

void writeBag(QXmlStreamWriter& xml, const QString& name, const std::function<void()>& writeItems)
{
    xml.writeStartElement(name);
    xml.writeStartElement("rdf:Bag");
    writeItems();
    xml.writeEndElement();
    xml.writeEndElement();
}

void writeRegion(QXmlStreamWriter& xml, const QString& name, const QRectF& area)
{
    writeStructure(xml, "rdf:li", [&] {
        xml.writeTextElement("mwg-rs:Name", name);
        xml.writeTextElement("mwg-rs:Type", "Face");
        writeStructure(xml, "mwg-rs:Area", [&] {
            for (const auto& [field, value] : {std::pair("x", area.center().x()),
                                               {"y", area.center().y()},
                                               {"w", area.width()},
                                               {"h", area.height()}})
                xml.writeTextElement(QString("stArea:") + field, QString::number(value, 'f', 6));
            xml.writeTextElement("stArea:unit", "normalized");
        });
    });
}

} // namespace

Expected<QByteArray> encodeXmpSidecar(const std::vector<FaceRecord>& records, const QByteArray& content)
{
    const Expected<StoredGeometry> geometry = readStoredGeometry(content);
    if (!geometry)
        return std::unexpected(geometry.error());
    auto confirmed =
        records | std::views::filter([](const FaceRecord& record) { return record.state == FaceState::Confirmed; });

    QByteArray bytes;
    QXmlStreamWriter xml(&bytes);
    xml.setAutoFormatting(true);
    xml.writeProcessingInstruction("xpacket", QString::fromUtf16(u"begin=\"\uFEFF\" id=\"W5M0MpCehiHzreSzNTczkc9d\""));
    xml.writeStartElement("x:xmpmeta");
    xml.writeNamespace("adobe:ns:meta/", "x");
    xml.writeStartElement("rdf:RDF");
    xml.writeNamespace("http://www.w3.org/1999/02/22-rdf-syntax-ns#", "rdf");
    xml.writeStartElement("rdf:Description");
    xml.writeAttribute("rdf:about", "");
    xml.writeNamespace("http://purl.org/dc/elements/1.1/", "dc");
    xml.writeNamespace("http://www.metadataworkinggroup.com/schemas/regions/", "mwg-rs");
    xml.writeNamespace("http://ns.adobe.com/xmp/sType/Area#", "stArea");
    xml.writeNamespace("http://ns.adobe.com/xap/1.0/sType/Dimensions#", "stDim");
    writeBag(xml, "dc:subject", [&] {
        for (const FaceRecord& record : confirmed)
            xml.writeTextElement("rdf:li", record.person);
    });
    writeStructure(xml, "mwg-rs:Regions", [&] {
        writeStructure(xml, "mwg-rs:AppliedToDimensions", [&] {
            xml.writeTextElement("stDim:w", QString::number(geometry->size.width()));
            xml.writeTextElement("stDim:h", QString::number(geometry->size.height()));
            xml.writeTextElement("stDim:unit", "pixel");
        });
        writeBag(xml, "mwg-rs:RegionList", [&] {
            for (const FaceRecord& record : confirmed)
                writeRegion(xml, record.person, mapToStoredPixels(record.face->detection.box, *geometry));
        });
    });
    xml.writeEndDocument();
    return bytes + "<?xpacket end=\"w\"?>\n";
}

} // namespace ef
